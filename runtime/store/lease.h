#pragma once

#include <functional>

#include "runtime/store/record.h"

namespace pwc::store {

// These times say what an owner's lease means on its own host. Both are of `uptime`, and come well
// before the lease ends by the database's clock.
struct Lease {
  Owner owner = Owner::Nobody;

  // Unless it is renewed, the owner's jobs are asked to stop, and then made to.
  Duration stop_time{};
  Duration kill_time{};
};

using LeaseListener = std::function<void(const Lease&)>;

}  // namespace pwc::store
