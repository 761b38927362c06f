#include "runtime/store/mysql_leases.h"

#include <algorithm>
#include <csignal>
#include <random>

// The time is in milliseconds, whatever the session's time zone.
#define PWC_DATABASE_NOW "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) DIV 1000)"

namespace pwc::store {
namespace {

// A lease is divided into twelfths, counted from when its last renewal was sent.
constexpr int twelfths = 12;
constexpr int renew_at = 1;
constexpr int stop_at = 9;
constexpr int kill_at = 10;

constexpr Duration longest_renewal_pause(1000);
constexpr Duration dead_lease_kept = std::chrono::hours(24);

Owner draw_owner() {
  std::random_device source;
  return Owner{std::uniform_int_distribution<std::int64_t>(1, INT64_MAX)(source)};
}

}  // namespace

LeaseHolder::LeaseHolder(const Server& server)
    : duration_(server.lease), connection_(server, server.lease / 4) {}

LeaseHolder::~LeaseHolder() {
  {
    const std::lock_guard lock(mutex_);
    is_ending_ = true;
  }

  bell_.notify_all();
  if (thread_.joinable()) {
    thread_.join();
  }
}

Owner LeaseHolder::self() {
  if (const std::lock_guard lock(mutex_); is_held()) {
    return lease_.owner;
  }

  const Lease taken = write(draw_owner());
  const std::lock_guard lock(mutex_);
  selves_.insert(taken.owner);
  announce(taken);

  if (!thread_.joinable()) {
    thread_ = std::thread([this] { keep_renewing(); });
  }
  return taken.owner;
}

std::optional<bool> LeaseHolder::holds(Owner owner) {
  const std::lock_guard lock(mutex_);
  if (!selves_.contains(owner)) {
    return std::nullopt;
  }
  return owner == lease_.owner && is_held();
}

void LeaseHolder::listen(LeaseListener listener) {
  const std::lock_guard lock(mutex_);
  listener_ = std::move(listener);
}

Lease LeaseHolder::write(Owner owner) {
  const std::lock_guard lock(connection_mutex_);
  const Duration sent = uptime();

  connection_.run("REPLACE INTO pwc_leases VALUES (?, " PWC_DATABASE_NOW ", ?)", owner,
                  duration_.count());

  // Dead leases are deleted by their keys, so that no lease that is in use gets locked.
  for (Rows dead = connection_.query(
           "SELECT owner FROM pwc_leases WHERE renewed + duration + ? < " PWC_DATABASE_NOW,
           dead_lease_kept.count());
       dead.next();) {
    connection_.run("DELETE FROM pwc_leases WHERE owner = ?", dead.integer(0));
  }
  return lease_from(sent, owner);
}

Lease LeaseHolder::lease_from(Duration start, Owner owner) const {
  return {owner, start + duration_ * stop_at / twelfths, start + duration_ * kill_at / twelfths};
}

void LeaseHolder::keep_renewing() {
  // Signals are left to the thread that waits for them.
  sigset_t signals;
  ::sigfillset(&signals);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  const Duration interval = duration_ * renew_at / twelfths;
  Duration pause = interval;

  std::unique_lock lock(mutex_);
  while (!bell_.wait_for(lock, pause, [this] { return is_ending_; })) {
    if (!is_held()) {
      continue;
    }

    const Owner owner = lease_.owner;
    lock.unlock();
    try {
      renew(owner);
      pause = interval;
    } catch (const StoreError&) {
      pause = std::min(interval, longest_renewal_pause);
    }
    lock.lock();
  }
}

void LeaseHolder::renew(Owner owner) {
  Lease renewed = lease_from(uptime(), owner);
  try {
    renewed = write(owner);
  } catch (const StoreLost&) {
    // Nobody can take a run over from a store that was dropped, so the jobs may run to their ends.
  }

  const std::lock_guard lock(mutex_);
  const Lease before = lease_;
  if (before.owner != owner || !is_held()) {
    return;
  }

  // If the listener has heard of it too late, it may be stopping the jobs already.
  announce(renewed);
  if (uptime() >= before.stop_time) {
    announce(before);
  }
}

void LeaseHolder::announce(const Lease& lease) {
  lease_ = lease;
  if (listener_) {
    listener_(lease);
  }
}

// The time in which nobody could renew a lease does not count against it. So after a restart, a
// worker gets to record its results before another takes its runs.
bool LeaseReader::is_alive(Owner owner) {
  const Duration now = uptime();
  if (const auto known = alive_until_.find(owner);
      known != alive_until_.end() && now < known->second) {
    return true;
  }

  Rows lease = connection_.query(
      "SELECT duration, " PWC_DATABASE_NOW " - renewed FROM pwc_leases WHERE owner = ?", owner);
  Duration left{};
  if (lease.next()) {
    left = Duration(lease.integer(0)) -
           std::min(Duration(lease.integer(1)), connection_.time_in_service());
  }

  std::erase_if(alive_until_, [&](const auto& entry) { return entry.second <= now; });
  alive_until_[owner] = now + left;
  return left > Duration::zero();
}

std::optional<Duration> LeaseReader::age(Owner owner) {
  const std::optional<std::int64_t> milliseconds = connection_.integer(
      "SELECT " PWC_DATABASE_NOW " - renewed FROM pwc_leases WHERE owner = ?", owner);
  return milliseconds ? std::optional(Duration(*milliseconds)) : std::nullopt;
}

}  // namespace pwc::store
