#include "runtime/operations/presence.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace pwc::operations {
namespace {

using store::RuntimeRecord;

// A worker becomes a new owner when it has lost its lease, and its record follows this soon.
constexpr store::Duration presence_check_interval = std::chrono::seconds(10);

constexpr store::Duration presence_renewal_interval = std::chrono::minutes(10);

}  // namespace

Presence::Presence(store::Store& store, RuntimeRecord record)
    : store_(store), record_(std::move(record)) {}

void Presence::renew(store::Time now) {
  if (last_check_ && std::chrono::abs(now - *last_check_) < presence_check_interval) {
    return;
  }
  last_check_ = now;

  try {
    if (record_.kind == RuntimeRecord::Kind::Worker) {
      record_.owner = store_.self();
    }
    if (!is_up_to_date(now)) {
      write(now);
    }
  } catch (const store::StoreError&) {
    // The next check tries again.
  }
}

void Presence::leave() {
  if (record_.kind != RuntimeRecord::Kind::Worker) {
    return;
  }

  try {
    store::Transaction transaction(store_);
    std::vector<RuntimeRecord> runtimes = store_.runtimes().all();

    std::erase_if(runtimes, [&](const RuntimeRecord& other) { return is_own(other); });
    store_.runtimes().set(runtimes);
    transaction.commit();
  } catch (const store::StoreError&) {
    // The worker then passes for one that died.
  }
}

bool Presence::is_own(const RuntimeRecord& other) const {
  return other.kind == record_.kind && other.host == record_.host && other.name == record_.name &&
         other.project == record_.project;
}

bool Presence::is_up_to_date(store::Time now) {
  const store::Transaction reading(store_, store::Store::Access::Read);

  return std::ranges::any_of(store_.runtimes().all(), [&](const RuntimeRecord& other) {
    return is_own(other) && other.owner == record_.owner && other.slots == record_.slots &&
           std::chrono::abs(now - other.seen) < presence_renewal_interval;
  });
}

// A worker takes the place of those that have died on its host, as when a service is restarted.
void Presence::write(store::Time now) {
  const auto is_replaced = [&](const RuntimeRecord& other) {
    return record_.kind == RuntimeRecord::Kind::Worker && other.kind == record_.kind &&
           other.host == record_.host && !store_.is_alive(other.owner);
  };

  store::Transaction transaction(store_);
  std::vector<RuntimeRecord> runtimes = store_.runtimes().all();

  std::erase_if(runtimes, [&](const RuntimeRecord& other) {
    return is_own(other) || is_replaced(other) || other.has_expired(now);
  });
  record_.seen = now;
  runtimes.push_back(record_);

  store_.runtimes().set(runtimes);
  transaction.commit();
}

}  // namespace pwc::operations
