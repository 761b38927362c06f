// `pwc-run` and `pwc-console` find their store as `pwc`'s Patriot commands do: by `--store`, then
// in a `patriot.ini`, and else in the usual place.

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/plan/plan.h"
#include "runtime/store/address.h"

namespace pwc::options {

// The command line says this much about the store, and the data that goes with it.
struct StoreWords {
  std::optional<store::Address> store;
  std::filesystem::path config;

  // These are as in a store::Address.
  std::filesystem::path files;
  bool is_shared = false;

  std::vector<plan::Mount> mounts;
};

// The command's name decides which section of the file counts. A fault is thrown as a Failure.
store::Address choose_store(const StoreWords& words, const std::string& command);

}  // namespace pwc::options
