#include "runtime/console/http/connections.h"

#include <optional>
#include <vector>

#include <sys/socket.h>

namespace pwc::console::http {
namespace {

// A download may take this many times as long as another answer.
constexpr int download_factor = 20;

constexpr std::size_t small_request_bytes = 16 << 10;

constexpr std::chrono::milliseconds watch_interval(500);
constexpr std::chrono::seconds patience_while_draining(1);

}  // namespace

Connections::Connections(Clock::duration patience)
    : patience_(patience), watcher_([this] { watch(); }) {}

Connections::~Connections() {
  {
    const std::lock_guard lock(mutex_);
    is_over_ = true;
  }
  changed_.notify_all();
  watcher_.join();
}

void Connections::add(int socket) {
  {
    const std::lock_guard lock(mutex_);
    stages_[socket] = {.is_held = true};
  }
  await_request(socket);
}

void Connections::remove(int socket) {
  const std::lock_guard lock(mutex_);
  stages_.erase(socket);

  if (is_draining_) {
    changed_.notify_all();
  }
}

void Connections::await_request(int socket) {
  begin(socket, patience_, {.is_between_requests = true});
}

void Connections::await_transfer(int socket, std::size_t bytes) {
  begin(socket, patience_, {.bytes = bytes});
}

void Connections::await_download(int socket) {
  begin(socket, patience_ * download_factor, {});
}

bool Connections::try_to_hold(int socket, std::size_t bytes) {
  const std::lock_guard lock(mutex_);

  std::size_t held_bytes = bytes;
  for (const auto& [other, stage] : stages_) {
    held_bytes += stage.is_held ? stage.bytes : 0;
  }

  const auto found = stages_.find(socket);
  if (found == stages_.end() || (bytes > small_request_bytes && held_bytes > max_bytes / 2)) {
    return false;
  }
  found->second = {.bytes = bytes, .is_held = true};
  return true;
}

void Connections::advance(int socket, std::size_t bytes) {
  const std::lock_guard lock(mutex_);

  // A download that goes on must not keep a draining server from its end.
  if (const auto found = stages_.find(socket); found != stages_.end() && !is_draining_) {
    found->second.since = Clock::now();
    found->second.bytes = bytes;
    make_room(socket);
  }
}

void Connections::drain() {
  std::unique_lock lock(mutex_);
  is_draining_ = true;

  cut_overdue();
  changed_.wait(lock, [this] { return stages_.empty(); });
}

void Connections::begin(int socket, Clock::duration allowed, Stage stage) {
  const std::lock_guard lock(mutex_);

  const auto found = stages_.find(socket);
  if (found == stages_.end()) {
    return;
  }

  stage.since = Clock::now();
  stage.deadline = stage.since + allowed;
  found->second = stage;

  make_room(socket);
  if (is_draining_) {
    cut_overdue();
  }
}

void Connections::make_room(int newcomer) {
  while (true) {
    const bool is_crowded = stages_.size() > max_count;
    std::size_t bytes = 0;
    std::optional<std::pair<Clock::time_point, int>> slowest;

    for (const auto& [socket, stage] : stages_) {
      bytes += stage.bytes;

      const bool would_help = !stage.is_held && (is_crowded || stage.bytes > 0);
      if (would_help && socket != newcomer && (!slowest || stage.since < slowest->first)) {
        slowest = {stage.since, socket};
      }
    }

    if (!slowest || (!is_crowded && bytes <= max_bytes)) {
      return;
    }
    cut(slowest->second);
  }
}

void Connections::cut_overdue() {
  const Clock::time_point now = Clock::now();

  std::vector<int> overdue;
  for (const auto& [socket, stage] : stages_) {
    const bool delays_end =
        is_draining_ && (stage.is_between_requests || now > stage.since + patience_while_draining);
    if (!stage.is_held && (now > stage.deadline || delays_end)) {
      overdue.push_back(socket);
    }
  }

  for (const int socket : overdue) {
    cut(socket);
  }
}

// The connection's own thread sees the end of its socket, and closes it.
void Connections::cut(int socket) {
  ::shutdown(socket, SHUT_RDWR);
  stages_.erase(socket);

  if (is_draining_) {
    changed_.notify_all();
  }
}

void Connections::watch() {
  std::unique_lock lock(mutex_);

  while (!changed_.wait_for(lock, watch_interval, [this] { return is_over_; })) {
    cut_overdue();
  }
}

}  // namespace pwc::console::http
