// Data is looked for through `aws`. S3 lists keys in order, from any point. So one page that starts
// just before the first of many keys tells of all those up to its end, and of every one if it is
// the last page.

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "runtime/plan/schemes.h"
#include "runtime/process/shared_listing.h"
#include "runtime/support/uri.h"
#include "runtime/support/utf8.h"

namespace pwc::process {
namespace {

constexpr int s3_page_size = 1000;

// Hadoop once took a key and its secret before the bucket's name. `aws` has its own.
std::string bucket_of(const std::string& uri) {
  const std::string server(support::split_uri(uri).server());
  return server.substr(server.rfind('@') + 1);
}

// An entry of `aws s3 ls` is the line `PRE NAME/` or `DATE TIME SIZE NAME`.
bool is_s3_entry(absl::string_view line, const std::string& name) {
  if (absl::StripLeadingAsciiWhitespace(line) == "PRE " + name + "/") {
    return true;
  }

  for (int column = 0; column < 3; ++column) {
    line = absl::StripLeadingAsciiWhitespace(line);
    if (line.empty() || !absl::ascii_isdigit(line.front())) {
      return false;
    }
    line.remove_prefix(std::min(line.find(' '), line.size()));
  }
  return line == " " + name;
}

// `aws s3 ls` lists whatever starts with the key. When that is nothing it exits with 1 in silence.
Inquiry read_s3_entries(const Uris& uris, const ToolResult& result) {
  const std::string key = key_of(uris.front());
  const std::string name = key.substr(key.rfind('/') + 1);
  const auto is_wanted = [&](const std::string& line) { return is_s3_entry(line, name); };

  Inquiry inquiry;
  if (result.exit_code == 0) {
    inquiry.settle(uris.front(),
                   key.empty() || std::ranges::any_of(lines_of(result.output), is_wanted));
  } else if (result.exit_code == 1 && lines_of(result.errors).empty()) {
    inquiry.settle(uris.front(), false);
  } else {
    inquiry.fail(uris, result.problem);
  }
  return inquiry;
}

Query query_s3_key(const ObjectStore::Words& client, const std::string& uri) {
  const std::string address = fmt::format("s3://{}/{}", bucket_of(uri), key_of(uri));
  return {client_command(client, {"s3", "ls", address}), {uri}, read_s3_entries};
}

// The result has only whole characters, since the client takes only text.
std::string common_start(const std::string& first, const std::string& last) {
  std::size_t size = std::ranges::mismatch(first, last).in1 - first.begin();
  while (size > 0 && support::continues_character(first[size])) {
    --size;
  }
  return first.substr(0, size);
}

// The result sorts before the key, with few other keys between the two.
std::string shortly_before(std::string key) {
  if (absl::ascii_isgraph(key.back())) {
    --key.back();
    return key + "~";
  }

  while (key.size() > 1 && support::continues_character(key.back())) {
    key.pop_back();
  }
  key.pop_back();
  return key;
}

// The URIs are in the order of their keys.
Command list_s3_page(const ObjectStore::Words& client, const Uris& uris) {
  const std::string first = key_of(uris.front());
  const std::string prefix = common_start(first, key_of(uris.back()));

  Command command =
      client_command(client, {"s3api", "list-objects-v2", "--bucket=" + bucket_of(uris.front()),
                              "--prefix=" + prefix, fmt::format("--max-keys={}", s3_page_size),
                              "--no-paginate", "--output=json"});
  if (const std::string start = shortly_before(first); start > prefix) {
    command.words.push_back("--start-after=" + start);
  }
  return command;
}

Listing parse_s3_page(const std::string& output) {
  const nlohmann::json page = nlohmann::json::parse(output);
  const bool is_last = !page.at("IsTruncated").get<bool>();

  std::set<std::string> keys;
  for (const nlohmann::json& object : page.value("Contents", nlohmann::json::array())) {
    keys.insert(object.at("Key").get<std::string>());
  }

  return [is_last, keys = std::move(keys)](const std::string& key) -> std::optional<bool> {
    if (holds_key(keys, key)) {
      return true;
    }

    const bool has_passed_it = !keys.empty() && *keys.rbegin() > key + "/";
    return is_last || has_passed_it ? std::optional(false) : std::nullopt;
  };
}

}  // namespace

Inquiry ask_s3(const plan::Plan& plan, const Uris& uris) {
  const ObjectStore store{program_words(plan, program_of(plan::DataClient::S3)), query_s3_key,
                          list_s3_page, parse_s3_page, "(AccessDenied)"};

  // Only `aws s3` knows where the name of an access point ends, and where its key begins.
  const bool is_access_point = bucket_of(uris.front()).starts_with("arn:");

  Inquiry inquiry;
  Uris listed;
  for (const std::string& uri : uris) {
    if (is_access_point || key_of(uri).empty()) {
      inquiry.queries.push_back(query_s3_key(store.client, uri));
    } else {
      listed.push_back(uri);
    }
  }

  std::ranges::sort(listed, {}, key_of);
  inquiry.add(ask_together(store, listed));
  return inquiry;
}

}  // namespace pwc::process
