// Many keys of one bucket are looked for with one listing of bounded size, and not with a process
// each. As in Hadoop, a key is there if it names an object, or a folder that holds one.

#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/process/clients.h"

namespace pwc::process {

bool holds_key(const std::set<std::string>& objects, const std::string& key);

// A listing says whether a key is there, and gives nothing when it ends too soon to tell.
using Listing = std::function<std::optional<bool>(const std::string& key)>;

// These say how the client of an object store is called.
struct ObjectStore {
  using Words = std::vector<std::string>;

  Words client;

  Query (*query_alone)(const Words& client, const std::string& uri) = nullptr;
  Command (*list)(const Words& client, const Uris& uris) = nullptr;

  // The parser throws what nlohmann::json throws.
  Listing (*parse)(const std::string& output) = nullptr;

  // The client's errors hold this text when a part of the bucket may not be listed.
  std::string_view denial;
};

// Each listing is given some of the URIs, in the order that they have here.
Inquiry ask_together(const ObjectStore& store, const Uris& uris);

}  // namespace pwc::process
