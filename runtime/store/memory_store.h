#pragma once

#include <memory>

#include "runtime/store/store.h"

namespace pwc::store {

// An empty store that only this process has, and that leaves nothing behind.
std::unique_ptr<Store> open_in_memory();

}  // namespace pwc::store
