// Data is looked for through `gcloud`. `storage ls` stops at the first URI that is missing.
// `storage objects list` goes on, so that is the call which many keys share.

#include <cstddef>
#include <optional>
#include <set>
#include <utility>

#include <absl/strings/match.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "runtime/plan/schemes.h"
#include "runtime/process/shared_listing.h"
#include "runtime/support/uri.h"

namespace pwc::process {
namespace {

// The client takes two requests for each key, one after the other.
constexpr std::size_t gs_batch_size = 100;

constexpr std::size_t max_listed_objects = 1000;

// gcloud has no way to quote a wildcard, or the `#1` that picks a version.
bool is_special_to_gcloud(const std::string& key) {
  const std::size_t last = key.find_last_not_of("0123456789");
  const bool has_version = last != std::string::npos && key[last] == '#' && !key.ends_with('#');
  return has_version || key.find_first_of("*?[]") != std::string::npos;
}

std::string gs_address(const std::string& uri) {
  return fmt::format("gs://{}/{}", support::split_uri(uri).server(), key_of(uri));
}

Inquiry read_gs_entries(const Uris& uris, const ToolResult& result) {
  Inquiry inquiry;
  if (result.exit_code == 0 || absl::StrContains(result.errors, "matched no objects")) {
    inquiry.settle(uris.front(), result.exit_code == 0);
  } else {
    inquiry.fail(uris, result.problem);
  }
  return inquiry;
}

Query query_gs_key(const ObjectStore::Words& client, const std::string& uri) {
  return {client_command(client, {"storage", "ls", gs_address(uri)}), {uri}, read_gs_entries};
}

Command list_gs_objects(const ObjectStore::Words& client, const Uris& uris) {
  Command command =
      client_command(client, {"storage", "objects", "list", "--format=json(name,noncurrent_time)",
                              fmt::format("--limit={}", max_listed_objects)});
  for (const std::string& uri : uris) {
    command.words.push_back(gs_address(uri));
    command.words.push_back(gs_address(uri) + "/**");
  }
  return command;
}

Listing parse_gs_objects(const std::string& output) {
  const auto objects = nlohmann::json::parse(output).get<std::vector<nlohmann::json>>();
  const bool is_whole = objects.size() < max_listed_objects;

  // A bucket that keeps versions also lists what has been deleted.
  std::set<std::string> keys;
  for (const nlohmann::json& object : objects) {
    if (!object.contains("noncurrent_time")) {
      keys.insert(object.at("name").get<std::string>());
    }
  }

  return [is_whole, keys = std::move(keys)](const std::string& key) -> std::optional<bool> {
    if (holds_key(keys, key)) {
      return true;
    }
    return is_whole ? std::optional(false) : std::nullopt;
  };
}

}  // namespace

Inquiry ask_gs(const plan::Plan& plan, const Uris& uris) {
  const ObjectStore store{program_words(plan, program_of(plan::DataClient::Gs)), query_gs_key,
                          list_gs_objects, parse_gs_objects, "does not have permission"};

  Inquiry inquiry;
  Uris listed;
  for (const std::string& uri : uris) {
    if (const std::string key = key_of(uri); is_special_to_gcloud(key)) {
      inquiry.refuse(uri,
                     "gcloud would take it for a pattern or a version; give `gs` a command "
                     "under [probes] in pwc.toml");
    } else if (key.empty()) {
      inquiry.queries.push_back(query_gs_key(store.client, uri));
    } else {
      listed.push_back(uri);
    }
  }

  for (const Uris& batch : in_batches(listed, gs_batch_size)) {
    inquiry.add(ask_together(store, batch));
  }
  return inquiry;
}

}  // namespace pwc::process
