#pragma once

#include <functional>
#include <future>

#include <pthread.h>

namespace pwc::frontend::pbc {

// A thread whose stack holds the deepest parse or evaluation which the limits allow, whatever the
// process was started with. It is joined when it is destroyed.
class LargeStackThread {
 public:
  explicit LargeStackThread(std::function<void()> work);
  ~LargeStackThread();

  LargeStackThread(const LargeStackThread&) = delete;
  LargeStackThread& operator=(const LargeStackThread&) = delete;

  // Waits for the work, and throws what it threw. Call it once at most.
  void finish() { result_.get(); }

 private:
  std::packaged_task<void()> task_;
  std::future<void> result_;
  pthread_t thread_{};
};

inline void run_on_large_stack(std::function<void()> work) {
  LargeStackThread(std::move(work)).finish();
}

}  // namespace pwc::frontend::pbc
