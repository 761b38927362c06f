#include "compiler/frontend/workers.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>

#include <pthread.h>
#include <sched.h>

#include "compiler/frontend/cancellation.h"

namespace pwc::frontend {
namespace {

// The deepest parse and the deepest evaluation that the limits allow need this much, in any build.
// Pages that are never touched cost nothing.
constexpr std::size_t stack_size = std::size_t{128} << 20;

// Results wait in memory for their turn, so each thread may get only so far ahead of a slow task.
constexpr std::size_t tasks_ahead_per_thread = 64;

// Up to `count` threads run `work`, and the caller waits for them. std::thread cannot be told the
// size of its stack.
void run_on_threads(std::size_t count, std::function<void()> work) {
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };

  std::vector<pthread_t> threads;
  threads.reserve(count);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);

  int error = 0;
  while (threads.size() < count && error == 0) {
    pthread_t thread{};
    error = pthread_create(&thread, &attributes, start, &work);
    if (error == 0) {
      threads.push_back(thread);
    }
  }
  pthread_attr_destroy(&attributes);

  // Under a limit on memory or processes, fewer threads do the same work.
  if (threads.empty() && error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start a thread");
  }
  for (const pthread_t thread : threads) {
    pthread_join(thread, nullptr);
  }
}

// A thread that finishes a task also takes the results that are next in order, unless another
// thread is doing so. A thread waits only when `window` tasks have been started and not taken.
class TaskQueue {
 public:
  TaskQueue(std::size_t count, std::size_t window,
            const std::function<void(std::size_t, const std::stop_token&)>& make,
            const std::function<bool(std::size_t)>& take)
      : make_(make), take_(take), window_(window), tasks_(count) {}

  void work() {
    const std::stop_token token = stop.get_token();

    while (const std::optional<std::size_t> index = start(token)) {
      try {
        make_(*index, token);
      } catch (...) {
        tasks_[*index].error = std::current_exception();
      }
      finish(*index);
    }
  }

  std::stop_source stop;
  std::exception_ptr error;

 private:
  struct Task {
    bool is_done = false;
    std::exception_ptr error;
  };

  // This gives the next task, or nothing if there is no more to do.
  std::optional<std::size_t> start(const std::stop_token& token) {
    std::unique_lock lock(mutex_);
    window_moved_.wait(lock, token,
                       [&] { return started_ == tasks_.size() || started_ < taken_ + window_; });

    if (started_ == tasks_.size() || token.stop_requested()) {
      return std::nullopt;
    }
    return started_++;
  }

  void finish(std::size_t index) {
    std::unique_lock lock(mutex_);
    tasks_[index].is_done = true;
    if (std::exchange(is_taking_, true)) {
      return;
    }

    while (taken_ < tasks_.size() && tasks_[taken_].is_done && !stop.stop_requested()) {
      lock.unlock();
      take(taken_);
      lock.lock();

      ++taken_;
      window_moved_.notify_all();
    }
    is_taking_ = false;
  }

  void take(std::size_t index) {
    try {
      if (tasks_[index].error) {
        std::rethrow_exception(tasks_[index].error);
      }
      if (take_(index)) {
        return;
      }
    } catch (...) {
      error = std::current_exception();
    }
    stop.request_stop();
  }

  const std::function<void(std::size_t, const std::stop_token&)>& make_;
  const std::function<bool(std::size_t)>& take_;

  std::size_t window_;
  std::vector<Task> tasks_;

  std::mutex mutex_;
  std::condition_variable_any window_moved_;
  std::size_t started_ = 0;
  std::size_t taken_ = 0;
  bool is_taking_ = false;
};

}  // namespace

std::size_t usable_cores() {
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) != 0) {
    // The machine has more cores than the set can hold.
    return std::max(std::thread::hardware_concurrency(), 1U);
  }
  return CPU_COUNT(&cores);
}

void Workers::run_tasks(std::size_t count,
                        const std::function<void(std::size_t, const std::stop_token&)>& make,
                        const std::function<bool(std::size_t)>& take) const {
  const std::size_t threads = std::min(threads_, count);
  TaskQueue queue(count, threads * tasks_ahead_per_thread, make, take);
  const std::stop_callback pass_on(stop_, [&] { queue.stop.request_stop(); });

  run_on_threads(threads, [&] { queue.work(); });

  throw_if_cancelled(stop_);
  if (queue.error) {
    std::rethrow_exception(queue.error);
  }
}

}  // namespace pwc::frontend
