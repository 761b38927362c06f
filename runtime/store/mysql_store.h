#pragma once

#include <memory>

#include "runtime/store/address.h"

namespace pwc::store {

// Creates the store's tables if the database has none, unless a reader may not.
std::unique_ptr<Store> open_mysql(const Server& server, Purpose purpose);

}  // namespace pwc::store
