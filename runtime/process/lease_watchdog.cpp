#include "runtime/process/lease_watchdog.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <optional>
#include <sstream>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <poll.h>

#include "runtime/process/leftover_killer.h"
#include "runtime/process/spawn.h"
#include "runtime/store/clocks.h"
#include "runtime/support/files.h"

namespace pwc::process {
namespace {

// A message is a letter and its arguments, and ends with a NUL byte.
std::string lease_message(const store::Lease& lease) {
  return fmt::format("L {} {} {}{}", static_cast<std::int64_t>(lease.owner),
                     lease.stop_time.count(), lease.kill_time.count(), '\0');
}

std::string watch_message(store::Owner owner, const std::string& log) {
  return fmt::format("W {} {}{}", static_cast<std::int64_t>(owner), log, '\0');
}

std::string release_message(const std::string& log) {
  return fmt::format("R 0 {}{}", log, '\0');
}

class Watch {
 public:
  void serve() {
    while (is_runtime_there_ || !wards_.empty()) {
      listen(patrol());
    }
  }

 private:
  struct Ward {
    store::Lease lease;
    std::optional<LeftoverKiller> leftovers;
  };

  // The result is how long the watchdog may rest. That is never long, since `poll` does not count a
  // suspension.
  store::Duration patrol() {
    store::Duration rest = std::chrono::seconds(1);

    for (auto entry = wards_.begin(); entry != wards_.end();) {
      Ward& ward = entry->second;
      const store::Duration left = ward.lease.stop_time - store::uptime();

      if (!ward.leftovers && is_runtime_there_ && left > store::Duration::zero()) {
        rest = std::min(rest, left);
        ++entry;
        continue;
      }

      // A runtime that wakes up may yet start a process, until it releases the attempt.
      const bool is_over = leftovers(entry->first, ward) && !is_runtime_there_;
      entry = is_over ? wards_.erase(entry) : std::next(entry);
      rest = std::min(rest, termination_interval);
    }
    return rest;
  }

  // This ends the ward's processes, and gives true once none is left.
  static bool leftovers(const std::string& log, Ward& ward) {
    LeftoverKiller& leftovers =
        ward.leftovers ? *ward.leftovers
                       : ward.leftovers.emplace(LeftoverKiller({log}, {.spares_attended = false}));
    if (store::uptime() >= ward.lease.kill_time) {
      leftovers.hurry();
    }
    return leftovers.advance();
  }

  void listen(store::Duration limit) {
    pollfd input{is_runtime_there_ ? STDIN_FILENO : -1, POLLIN};
    auto milliseconds = static_cast<int>(limit.count());

    // All that has been said is heard before anything is judged by it.
    while (::poll(&input, 1, std::exchange(milliseconds, 0)) > 0) {
      std::array<char, 4096> block;
      const ssize_t size = ::read(STDIN_FILENO, block.data(), block.size());
      if (size <= 0) {
        is_runtime_there_ = false;
        return;
      }

      unread_.append(block.data(), size);
      for (std::size_t end = 0; (end = unread_.find('\0')) != std::string::npos;) {
        obey(unread_.substr(0, end));
        unread_.erase(0, end + 1);
      }
    }
  }

  void obey(const std::string& message) {
    std::istringstream words(message);
    char letter = 0;
    std::int64_t number = 0;
    words >> letter >> number;
    const store::Owner owner{number};

    if (letter == 'L') {
      std::int64_t stop_time = 0;
      std::int64_t kill_time = 0;
      words >> stop_time >> kill_time;
      renew({owner, store::Duration(stop_time), store::Duration(kill_time)});
      return;
    }

    std::string log;
    std::getline(words.ignore(), log, '\0');
    if (letter == 'W') {
      wards_[log] = {owner == lease_.owner ? lease_ : store::Lease{owner}};
    } else {
      wards_.erase(log);
    }
  }

  void renew(const store::Lease& lease) {
    lease_ = lease;
    for (auto& [log, ward] : wards_) {
      if (ward.lease.owner == lease.owner) {
        ward.lease = lease;
      }
    }
  }

  bool is_runtime_there_ = true;
  std::string unread_;
  store::Lease lease_;
  std::map<std::string, Ward> wards_;
};

}  // namespace

LeaseWatchdog::LeaseWatchdog(store::Store& store) : store_(store) {
  store_.on_lease([this](const store::Lease& lease) {
    const std::lock_guard lock(mutex_);
    lease_ = lease;
    tell(lease_message(lease));
  });
}

LeaseWatchdog::~LeaseWatchdog() {
  store_.on_lease({});
}

void LeaseWatchdog::watch(const store::Record& record, const std::filesystem::path& log) {
  if (!is_on_duty()) {
    return;
  }

  const std::lock_guard lock(mutex_);
  owners_by_log_[log] = record.progress.owner;
  if (!tell(watch_message(record.progress.owner, log))) {
    launch();
  }
}

void LeaseWatchdog::release(const std::filesystem::path& log) {
  const std::lock_guard lock(mutex_);
  if (owners_by_log_.erase(log) > 0) {
    tell(release_message(log));
  }
}

bool LeaseWatchdog::has_lapsed(const store::Record& record) const {
  return is_on_duty() && !store_.is_alive(record.progress.owner);
}

bool LeaseWatchdog::tell(const std::string& message) {
  try {
    if (support::write_all(pipe_.number(), message) != std::error_code()) {
      launch();
    }
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

void LeaseWatchdog::launch() {
  support::Pipe pipe = support::make_pipe();
  spawn({.words = {"/proc/self/exe", std::string(watchdog_command)}},
        {.input = pipe.reader.number(), .output = STDERR_FILENO, .errors = STDERR_FILENO});
  pipe_ = std::move(pipe.writer);

  std::string known = lease_message(lease_);
  for (const auto& [log, owner] : owners_by_log_) {
    known += watch_message(owner, log);
  }
  support::write_all(pipe_.number(), known);
}

void serve_as_watchdog() {
  // A service manager sends these to every process. The runtime's end is what ends this one.
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    std::signal(number, SIG_IGN);
  }
  Watch().serve();
}

}  // namespace pwc::process
