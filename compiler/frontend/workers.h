// Workers do tasks on many cores, and hand the results over in the order of the tasks. So the one
// who takes them sees the same whatever the number of threads.

#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stop_token>
#include <type_traits>
#include <utility>
#include <vector>

namespace pwc::frontend {

// A core counts only if the process may run on it.
std::size_t usable_cores();

class Workers {
 public:
  explicit Workers(std::size_t threads = 1, std::stop_token stop = {})
      : threads_(threads), stop_(std::move(stop)) {}

  // The workers call `make(index, stop)` for the indexes below `count`, several at a time. They
  // call `take(index, result)` for one index after the other, until that returns false. The tasks
  // that are left are then told to stop.
  //
  // What either throws comes out when its turn has come. After a request to stop, that is
  // Cancelled.
  template <class Make, class Take>
  void run(std::size_t count, Make make, Take take) const {
    using Result = std::invoke_result_t<Make, std::size_t, const std::stop_token&>;
    std::vector<std::unique_ptr<Result>> results(count);

    run_tasks(
        count,
        [&](std::size_t index, const std::stop_token& stop) {
          results[index] = std::make_unique<Result>(make(index, stop));
        },
        [&](std::size_t index) { return take(index, *std::exchange(results[index], nullptr)); });
  }

  const std::stop_token& stop() const { return stop_; }

 private:
  void run_tasks(std::size_t count,
                 const std::function<void(std::size_t, const std::stop_token&)>& make,
                 const std::function<bool(std::size_t)>& take) const;

  std::size_t threads_;
  std::stop_token stop_;
};

}  // namespace pwc::frontend
