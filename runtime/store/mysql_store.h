#pragma once

#include <memory>

#include "runtime/store/address.h"

namespace pwc::store {

// Creates the store's tables if the database has none.
std::unique_ptr<Store> open_mysql(const Server& server);

}  // namespace pwc::store
