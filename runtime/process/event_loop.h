#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <utility>

#include <sys/types.h>

#include "runtime/support/descriptor.h"

namespace pwc::process {

// The loop is the one place where the runtime sleeps. Every callback is called from `wait`. There
// is one loop a process, made before any thread: it takes over SIGCHLD and the signals that ask to
// stop.
class EventLoop {
 public:
  using Callback = std::function<void()>;
  using Timer = std::pair<std::chrono::steady_clock::time_point, std::uint64_t>;

  EventLoop();

  // The process groups that are still watched are killed.
  ~EventLoop();

  // SIGINT, SIGTERM and SIGHUP call the callback, before the children that died of them are seen.
  void on_interrupt(Callback callback) { on_interrupt_ = std::move(callback); }

  // The callback gets the status from `wait`.
  void on_exit(pid_t child, std::function<void(int)> callback);

  // The child is then left to itself.
  void forget(pid_t child) { children_.erase(child); }

  // One descriptor is watched, so this replaces the last. A negative number is none.
  void on_input(int descriptor, Callback callback);

  Timer after(std::chrono::milliseconds delay, Callback callback);

  void cancel(Timer timer) { timers_.erase(timer); }

  // This is for work that may hang, and so cannot be waited for: it may outlive the loop, and must
  // own all that it uses. What it gives is called from `wait`.
  void in_background(std::function<Callback()> work);

  // Any thread may post a callback, which `wait` then calls in the order of posting.
  using Post = std::function<void(Callback)>;
  Post post() const;

  // The call returns once something has happened, or the time is up.
  void wait(std::chrono::milliseconds limit);

 private:
  struct Mailbox;

  void take_signals();
  void reap_children();
  void take_mail();
  void fire_timers();

  support::Descriptor signals_;
  std::shared_ptr<Mailbox> mailbox_;
  Callback on_interrupt_;
  int input_ = -1;
  Callback on_input_;
  std::map<pid_t, std::function<void(int)>> children_;
  std::map<Timer, Callback> timers_;
  std::uint64_t timers_made_ = 0;
};

}  // namespace pwc::process
