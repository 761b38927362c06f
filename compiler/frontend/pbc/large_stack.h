#pragma once

#include <cstddef>
#include <functional>
#include <future>

#include <pthread.h>

namespace pwc::frontend::pbc {

// What the deepest parse and the deepest evaluation that the limits allow need, in any build.
constexpr std::size_t parser_stack_size = std::size_t{16} << 20;
constexpr std::size_t evaluator_stack_size = std::size_t{128} << 20;

// A thread whose stack has a known size, whatever the process was started with. It is joined when
// it is destroyed.
class LargeStackThread {
 public:
  LargeStackThread(std::size_t stack_size, std::function<void()> work);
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
  LargeStackThread(evaluator_stack_size, std::move(work)).finish();
}

}  // namespace pwc::frontend::pbc
