#include "runtime/process/shared_listing.h"

#include <cstddef>
#include <iterator>

#include <nlohmann/json.hpp>

namespace pwc::process {
namespace {

// Fewer keys than this can be looked for side by side, which lists nothing that lies between them.
constexpr std::size_t min_keys_of_listing = 5;

Inquiry ask_in_halves(const ObjectStore& store, const Uris& uris) {
  const auto middle = uris.begin() + std::ssize(uris) / 2;

  Inquiry inquiry = ask_together(store, {uris.begin(), middle});
  inquiry.add(ask_together(store, {middle, uris.end()}));
  return inquiry;
}

Inquiry ask_one_by_one(const ObjectStore& store, const Uris& uris) {
  Inquiry inquiry;
  for (const std::string& uri : uris) {
    inquiry.queries.push_back(store.query_alone(store.client, uri));
  }
  return inquiry;
}

// Not every server, or program in the client's place, knows the call that lists. A look at one key
// tells that from a failure that every key would meet.
Inquiry try_one_key(const ObjectStore& store, const Uris& uris) {
  const Query first = store.query_alone(store.client, uris.front());

  const auto read = [store, first](const Uris& asked, const ToolResult& result) {
    const Uris others(asked.begin() + 1, asked.end());
    Inquiry inquiry = first.read(result);

    if (inquiry.answers.front().probe_result.kind == scheduler::ProbeResult::Kind::Failed) {
      inquiry.fail(others, result.problem);
    } else {
      inquiry.add(ask_one_by_one(store, others));
    }
    return inquiry;
  };
  return {.queries = {{first.command, uris, read}}};
}

Inquiry read_listing(const ObjectStore& store, const Uris& uris, const ToolResult& result) {
  Inquiry inquiry;
  if (!result.exit_code) {
    inquiry.fail(uris, result.problem);
    return inquiry;
  }

  // A policy may open the folders of some keys and not of others, or not the one that they share.
  if (result.exit_code != 0) {
    const bool is_denied = result.errors.find(store.denial) != std::string::npos;
    return is_denied ? ask_in_halves(store, uris) : try_one_key(store, uris);
  }

  Listing listing;
  try {
    listing = store.parse(result.output);
  } catch (const nlohmann::json::exception&) {
    return try_one_key(store, uris);
  }

  Uris rest;
  for (const std::string& uri : uris) {
    if (const std::optional<bool> is_there = listing(key_of(uri))) {
      inquiry.settle(uri, *is_there);
    } else {
      rest.push_back(uri);
    }
  }

  // Keys with many objects between them soon end up alone.
  const bool was_worth_it = inquiry.answers.size() >= min_keys_of_listing;
  inquiry.add(was_worth_it ? ask_together(store, rest) : ask_in_halves(store, rest));
  return inquiry;
}

}  // namespace

bool holds_key(const std::set<std::string>& objects, const std::string& key) {
  const std::string folder = key + "/";
  const auto next = objects.lower_bound(folder);
  return objects.contains(key) || (next != objects.end() && next->starts_with(folder));
}

Inquiry ask_together(const ObjectStore& store, const Uris& uris) {
  if (uris.size() < min_keys_of_listing) {
    return ask_one_by_one(store, uris);
  }

  const auto read = [store](const Uris& asked, const ToolResult& result) {
    return read_listing(store, asked, result);
  };
  return {.queries = {{store.list(store.client, uris), uris, read}}};
}

}  // namespace pwc::process
