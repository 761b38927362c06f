#pragma once

#include <memory>

#include "runtime/store/store.h"

namespace pwc::store {

// The store begins empty, belongs to this process alone, and leaves nothing behind.
std::unique_ptr<Store> open_in_memory();

}  // namespace pwc::store
