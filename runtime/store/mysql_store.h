#pragma once

#include <memory>

#include "runtime/store/address.h"

namespace pwc::store {

// The store's tables are created if the database has none, unless a reader may not create them.
std::unique_ptr<Store> open_mysql(const Server& server, Purpose purpose);

}  // namespace pwc::store
