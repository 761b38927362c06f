#include "runtime/process/event_loop.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

namespace pwc::process {
namespace {

using SteadyClock = std::chrono::steady_clock;

support::Descriptor take_over_signals() {
  sigset_t taken;
  ::sigemptyset(&taken);
  for (const int number : {SIGCHLD, SIGINT, SIGTERM}) {
    ::sigaddset(&taken, number);
  }

  // Under `nohup`, SIGHUP stays ignored.
  struct sigaction hangup {};

  ::sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) {
    ::sigaddset(&taken, SIGHUP);
  }

  // Ignoring SIGCHLD, which a parent can pass on, would throw the exit statuses away. A reader of
  // the messages that goes away must not end the runtime.
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGPIPE, SIG_IGN);

  ::sigprocmask(SIG_BLOCK, &taken, nullptr);
  return support::Descriptor(::signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK));
}

}  // namespace

struct EventLoop::Mailbox {
  support::Descriptor bell{::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  std::mutex mutex;
  std::vector<Callback> letters;
};

EventLoop::EventLoop() : signals_(take_over_signals()), mailbox_(std::make_shared<Mailbox>()) {
  if (!signals_.is_open() || !mailbox_->bell.is_open()) {
    throw std::system_error(errno, std::generic_category(), "cannot wait for processes");
  }
}

EventLoop::~EventLoop() {
  for (const auto& [child, callback] : children_) {
    ::kill(-child, SIGKILL);
  }
}

void EventLoop::on_exit(pid_t child, std::function<void(int)> callback) {
  children_.emplace(child, std::move(callback));
}

void EventLoop::on_input(int descriptor, Callback callback) {
  input_ = descriptor;
  on_input_ = std::move(callback);
}

EventLoop::Timer EventLoop::after(std::chrono::milliseconds delay, Callback callback) {
  // The steady clock counts nanoseconds, which last for 292 years.
  const std::chrono::milliseconds century = std::chrono::years(100);
  const Timer timer{SteadyClock::now() + std::min(delay, century), ++timers_made_};

  timers_.emplace(timer, std::move(callback));
  return timer;
}

void EventLoop::in_background(std::function<Callback()> work) {
  std::thread([post = post(), work = std::move(work)] { post(work()); }).detach();
}

EventLoop::Post EventLoop::post() const {
  return [mailbox = mailbox_](Callback letter) {
    const std::lock_guard lock(mailbox->mutex);
    mailbox->letters.push_back(std::move(letter));
    ::eventfd_write(mailbox->bell.number(), 1);
  };
}

void EventLoop::wait(std::chrono::milliseconds limit) {
  if (!timers_.empty()) {
    const auto until_timer = timers_.begin()->first.first - SteadyClock::now();
    limit = std::min(limit, std::chrono::ceil<std::chrono::milliseconds>(until_timer));
  }

  std::array<pollfd, 3> sources{
      {{signals_.number(), POLLIN}, {mailbox_->bell.number(), POLLIN}, {input_, POLLIN}}};
  ::poll(sources.data(), sources.size(),
         static_cast<int>(std::clamp<std::int64_t>(limit.count(), 0, INT32_MAX)));

  if (sources[0].revents != 0) {
    take_signals();
    reap_children();
  }
  if (sources[2].revents != 0) {
    on_input_();
  }
  if (sources[1].revents != 0) {
    take_mail();
  }
  fire_timers();
}

void EventLoop::take_signals() {
  std::array<signalfd_siginfo, 8> signals;
  const ssize_t bytes = ::read(signals_.number(), signals.data(), sizeof(signals));

  for (ssize_t index = 0; index < bytes / ssize_t{sizeof(signalfd_siginfo)}; ++index) {
    if (signals[index].ssi_signo != SIGCHLD && on_interrupt_) {
      on_interrupt_();
    }
  }
}

void EventLoop::reap_children() {
  int status = 0;
  for (pid_t child = 0; (child = ::waitpid(-1, &status, WNOHANG)) > 0;) {
    if (const auto watched = children_.extract(child)) {
      watched.mapped()(status);
    }
  }
}

void EventLoop::take_mail() {
  std::vector<Callback> letters;
  {
    const std::lock_guard lock(mailbox_->mutex);
    eventfd_t rings = 0;
    ::eventfd_read(mailbox_->bell.number(), &rings);
    letters.swap(mailbox_->letters);
  }

  for (const Callback& letter : letters) {
    letter();
  }
}

void EventLoop::fire_timers() {
  const SteadyClock::time_point now = SteadyClock::now();

  while (!timers_.empty() && timers_.begin()->first.first <= now) {
    timers_.extract(timers_.begin()).mapped()();
  }
}

}  // namespace pwc::process
