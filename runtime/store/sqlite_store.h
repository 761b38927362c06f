#pragma once

#include <filesystem>
#include <memory>

#include "runtime/store/address.h"

namespace pwc::store {

// A missing store is created, with its folder, if it is opened for writing.
std::unique_ptr<Store> open_sqlite(const std::filesystem::path& path,
                                   Purpose purpose = Purpose::Write, bool is_shared = false);

}  // namespace pwc::store
