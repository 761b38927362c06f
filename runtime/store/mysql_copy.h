#pragma once

#include <memory>

#include "runtime/store/address.h"

namespace pwc::store {

// A store of format 1 as it stands, for an account that may not migrate it. Its rows are copied to
// a temporary SQLite database, and migrated there.
std::unique_ptr<Store> open_copy_of_format_1(const Server& server);

}  // namespace pwc::store
