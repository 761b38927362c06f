#pragma once

#include <memory>

#include "runtime/store/address.h"

namespace pwc::store {

// An account that may not migrate a store of format 1 reads it as it stands. Its rows are copied to
// a temporary SQLite database, and migrated there.
std::unique_ptr<Store> open_copy_of_format_1(const Server& server);

}  // namespace pwc::store
