// `pwc-run` finds its store as `pwc`'s Patriot commands do: by `--store`, then in a `patriot.ini`,
// and else in the usual place.

#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runtime/store/address.h"

namespace pwc::run_cli {

// The command line says this much about the store.
struct StoreWords {
  std::optional<store::Address> store;
  std::filesystem::path config;
};

// The command's name decides which section of the file counts. A fault is thrown as a Failure.
store::Address choose_store(const StoreWords& words, const std::string& command);

}  // namespace pwc::run_cli
