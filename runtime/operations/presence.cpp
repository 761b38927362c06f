#include "runtime/operations/presence.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

using store::RuntimeRecord;

// A worker becomes a new owner when it has lost its lease, and its record follows this soon.
constexpr store::Duration presence_check_interval = std::chrono::seconds(10);

constexpr store::Duration presence_renewal_interval = std::chrono::minutes(10);

}  // namespace

Presence::Presence(store::Store& store, RuntimeRecord record)
    : store_(store), record_(std::move(record)), start_(store::uptime()) {}

void Presence::renew(store::Time now) {
  if (last_check_ && std::chrono::abs(now - *last_check_) < presence_check_interval) {
    return;
  }
  last_check_ = now;

  try {
    const store::Owner owner = is_worker() ? store_.self() : store::Owner::Nobody;
    if (!is_up_to_date(owner, now)) {
      write(owner, now);
    }
  } catch (const store::StoreError&) {
    // The next check tries again.
  }
}

void Presence::leave() {
  if (!is_worker()) {
    return;
  }

  try {
    store::Transaction transaction(store_);
    Records runtimes = store_.runtimes().all();

    std::erase_if(runtimes, [&](const RuntimeRecord& other) { return is_own(other); });
    store_.runtimes().set(runtimes);
    transaction.commit();
  } catch (const store::StoreError&) {
    // The worker then passes for one that died.
  }
}

bool Presence::is_own(const RuntimeRecord& other) const {
  return other.kind == record_.kind && other.host == record_.host && other.name == record_.name &&
         other.project == record_.project && other.owner == record_.owner;
}

// A worker takes the place of one that died on its host before it began, as when a service is
// restarted. With leases, that death shows only later.
bool Presence::is_predecessor(const RuntimeRecord& other) {
  if (has_replaced_one_ || !is_worker() || other.kind != record_.kind ||
      other.host != record_.host || is_own(other) || store_.is_alive(other.owner)) {
    return false;
  }

  const std::optional<store::Duration> silence = store_.lease_age(other.owner);
  return silence ? *silence >= store::uptime() - start_ : record_.name.empty();
}

bool Presence::is_up_to_date(store::Owner owner, store::Time now) {
  const store::Transaction reading(store_, store::Store::Access::Read);
  const Records runtimes = store_.runtimes().all();

  const auto is_current = [&](const RuntimeRecord& other) {
    return is_own(other) && other.owner == owner && other.slots == record_.slots &&
           std::chrono::abs(now - other.seen) < presence_renewal_interval;
  };
  return std::ranges::any_of(runtimes, is_current) &&
         std::ranges::none_of(runtimes,
                              [&](const RuntimeRecord& it) { return is_predecessor(it); });
}

// A worker keeps its number if it can, and otherwise takes the lowest that is free on its host.
std::string Presence::free_name(const Records& others) const {
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::any_of(others, [&](const RuntimeRecord& other) {
      return other.kind == record_.kind && other.host == record_.host && other.name == name;
    });
  };

  std::string name = record_.name;
  for (int number = 1; name.empty() || is_taken(name); ++number) {
    name = std::to_string(number);
  }
  return name;
}

// The loop that calls this also stops jobs, so it does not wait for its turn at the store.
void Presence::write(store::Owner owner, store::Time now) {
  if (!store_.try_begin()) {
    last_check_.reset();
    return;
  }

  store::Transaction transaction(store_, store::Transaction::Begun());
  Records runtimes = store_.runtimes().all();
  std::erase_if(runtimes, [&](const RuntimeRecord& other) {
    return is_own(other) || other.has_expired(now);
  });

  const auto predecessor =
      std::ranges::find_if(runtimes, [&](const RuntimeRecord& it) { return is_predecessor(it); });
  const bool replaces_one = predecessor != runtimes.end();
  if (replaces_one) {
    runtimes.erase(predecessor);
  }

  RuntimeRecord renewed = record_;
  renewed.name = is_worker() ? free_name(runtimes) : record_.name;
  renewed.owner = owner;
  renewed.seen = now;
  runtimes.push_back(renewed);

  store_.runtimes().set(runtimes);
  transaction.commit();

  record_ = std::move(renewed);
  has_replaced_one_ = has_replaced_one_ || replaces_one;
}

}  // namespace pwc::operations
