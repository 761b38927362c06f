#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <list>
#include <mutex>
#include <set>
#include <string>

namespace pwc::console::load {

// Only so many requests may do one kind of work at once. No caller gets all of the turns, so one
// that sends many requests only makes its own wait.
class Turns {
 public:
  struct Limits {
    std::size_t in_all;
    std::size_t for_each_caller;

    // A request that has waited so long is refused, with an http::Error.
    std::chrono::seconds patience;
  };

  explicit Turns(Limits limits) : limits_(limits) {}

  class Turn {
   public:
    Turn(Turns& turns, const std::string& caller);
    ~Turn();

    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

   private:
    Turns& turns_;
    std::multiset<std::string>::iterator place_;
  };

 private:
  // The next is the first to have come of those whose callers hold the fewest turns.
  const std::string* next_in_line() const;

  const Limits limits_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::multiset<std::string> holders_;
  std::list<std::string> line_;
};

}  // namespace pwc::console::load
