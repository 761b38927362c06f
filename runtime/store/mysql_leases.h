// Leases tell which processes are alive when they are on many hosts. An owner renews its row of
// pwc_leases, and is dead once the row is older than its duration by the database's clock.

#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "runtime/store/clocks.h"
#include "runtime/store/mysql_connection.h"

namespace pwc::store {

// This process's lease is renewed by a thread with a connection of its own, so that no long
// transaction or computation lets it run out.
class LeaseHolder {
 public:
  explicit LeaseHolder(const Server& server);

  // The lease is left to run out, since jobs may still be on their way out.
  ~LeaseHolder();

  // Unless the process holds a lease, it takes one as a new owner.
  Owner self();

  // There is no answer for an owner that this process never was.
  std::optional<bool> holds(Owner owner);

  void listen(LeaseListener listener);

 private:
  // The lease is returned as it stands after the write.
  Lease write(Owner owner);
  Lease lease_from(Duration start, Owner owner) const;

  void keep_renewing();
  void renew(Owner owner);

  // These need `mutex_`.
  bool is_held() const { return uptime() < lease_.stop_time; }

  void announce(const Lease& lease);

  Duration duration_;

  std::mutex connection_mutex_;
  Connection connection_;

  std::mutex mutex_;
  std::condition_variable bell_;
  Lease lease_;
  std::set<Owner> selves_;
  LeaseListener listener_;
  bool is_ending_ = false;

  std::thread thread_;
};

// A reader follows the leases of other processes.
class LeaseReader {
 public:
  explicit LeaseReader(Connection& connection) : connection_(connection) {}

  bool is_alive(Owner owner);
  std::optional<Duration> age(Owner owner);

 private:
  Connection& connection_;

  // Until this `uptime`, there is no need to ask.
  std::map<Owner, Duration> alive_until_;
};

}  // namespace pwc::store
