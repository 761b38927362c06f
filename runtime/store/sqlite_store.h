#pragma once

#include <filesystem>
#include <memory>

#include "runtime/store/store.h"

namespace pwc::store {

// The folder beside a store that holds its locks and its jobs' logs.
std::filesystem::path files_of(const std::filesystem::path& store);

// Creates the store, and its folder, if there is none.
std::unique_ptr<Store> open_sqlite(const std::filesystem::path& path, bool is_shared = false);

}  // namespace pwc::store
