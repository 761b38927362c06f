// Once a lease has ended, another host repeats its runs, so their processes must be gone by then.
// The runtime cannot promise that, since it may be dead or frozen. So it keeps a second process
// informed, which ends an attempt when its lease is about to run out or the runtime goes away.

#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "runtime/store/store.h"
#include "runtime/support/descriptor.h"

namespace pwc::process {

// This is the runtime's side of the watchdog. With a store that has no leases, it does nothing.
class LeaseWatchdog {
 public:
  explicit LeaseWatchdog(store::Store& store);
  ~LeaseWatchdog();

  bool is_on_duty() const { return store_.has_leases(); }

  // The watch must begin before the attempt's first process starts. A failure is thrown as a
  // std::system_error.
  void watch(const store::Record& record, const std::filesystem::path& log);
  void release(const std::filesystem::path& log);

  // After a lapse the attempt may start no process, and how one has ended says nothing about the
  // job.
  bool has_lapsed(const store::Record& record) const;

 private:
  // Both need the mutex. A watchdog that is not there is started, and told all that is known.
  bool tell(const std::string& message);
  void launch();

  store::Store& store_;

  std::mutex mutex_;
  support::Descriptor pipe_;
  store::Lease lease_;
  std::map<std::string, store::Owner> owners_by_log_;
};

// The runtime starts its own program as the second process with this argument.
constexpr std::string_view watchdog_command = "--warden";

// The second process runs this. It reads its standard input, and returns when that has ended and no
// job is left.
void serve_as_watchdog();

}  // namespace pwc::process
