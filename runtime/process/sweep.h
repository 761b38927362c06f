#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <set>

#include <sys/types.h>

namespace pwc::process {

// The variable that holds the path of an attempt's log, and so marks its processes.
constexpr const char* log_variable = "PWC_LOG";

// Between calls of `Sweep::advance`.
constexpr std::chrono::milliseconds sweep_interval(20);

// Ends the processes of an attempt: SIGTERM first, and SIGKILL after a while.
//
// It goes by session, since programs such as `timeout` leave their process group. Given the
// attempt's log, it finds the sessions by itself: they have a process that has the log open or
// names it in its environment. That needs no recorded process id, which could be missing or reused.
// And the log is locked before any process starts, so the lock is free only when all are gone.
class Sweep {
 public:
  Sweep(std::optional<pid_t> session, std::optional<std::filesystem::path> log);

  // Whether nothing is left. Call it until then.
  bool advance();

  void hurry() { kill_time_ = {}; }

  // For an attempt whose lease has ended: its runtime may be frozen with the log still open.
  void ignore_lock() { heeds_lock_ = false; }

 private:
  bool is_marked(const std::filesystem::path& process) const;
  bool is_log_locked() const;

  std::set<pid_t> sessions_;
  std::optional<std::filesystem::path> log_;
  std::filesystem::path real_log_;
  std::chrono::steady_clock::time_point kill_time_;
  std::set<pid_t> warned_;
  bool heeds_lock_ = true;
};

}  // namespace pwc::process
