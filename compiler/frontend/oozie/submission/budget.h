// A few small files can stand for a vast project: each properties file starts a bundle, each of its
// entries a coordinator, and each of those a tree of sub-workflows. This bounds the product.

#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <stop_token>
#include <string_view>
#include <utility>

#include "compiler/frontend/cancellation.h"
#include "compiler/ir/text.h"

namespace pwc::frontend::oozie {

// A step is about as much as two bytes that are kept, or a few dozen instructions.
namespace cost {

// Each bundle, coordinator or workflow that is started costs this, with its place in the plan.
constexpr std::size_t application = 500;

constexpr std::size_t dataset = 300;

// A record is an instance, a finding or a look at the disk.
constexpr std::size_t record = 150;

// A value is a property that is copied, or a text that is evaluated.
constexpr std::size_t value = 40;

// This pays for an operation of an expression, or for comparing a name with a possible slip.
constexpr std::size_t operation = 5;

constexpr std::size_t of_bytes(std::size_t count) {
  return count / 2;
}

inline std::size_t of_text(const ir::Text& text) {
  return of_bytes(text.bytes());
}

// The cost is that of a plain search of a list.
constexpr std::size_t of_search(std::size_t length) {
  return length / 8;
}

}  // namespace cost

// A project has one budget. Each unit works with one of its own, which is added to the project's in
// the order of the units, so the job with which that runs out is the same on any number of threads.
class Budget {
 public:
  struct Exhausted {};

  explicit Budget(std::stop_token stop) : stop_(std::move(stop)) {}

  // Each line of a bundle gets a copy of the properties, so sources may ask for far more than their
  // size. Past what fits in memory, they get only what reading them takes.
  void allow_for_sources(std::size_t bytes) {
    allowed_ += std::min(steps_a_byte * bytes, most_for_sources) + steps_to_read_a_byte * bytes;
  }

  // For a job that has a line of its own. It comes when the job's turn does, so that jobs which are
  // each too large are refused soon, however many there are.
  void allow_for_job() {
    allowed_ += steps_a_job;
    ++jobs_;
  }

  // This and the next two throw Exhausted or Cancelled.
  void spend(std::size_t steps) {
    own_steps_ += steps;
    count(steps);
  }

  // The project pays once for work of one name, however many units need it.
  void spend_once(std::string_view work, std::size_t steps);

  // This makes such work of what has been spent since `own_steps` gave this number.
  void count_once(std::string_view work, std::size_t own_steps_before);

  // A unit gets all that is left, with what the jobs before it add. So if it runs out, the project
  // does too. This budget must outlive the unit's, and stay as it is.
  Budget for_unit(std::size_t earlier_jobs, std::stop_token stop) const;

  // This pays for a unit, and may throw as `spend` does.
  void add(const Budget& unit);

  std::size_t allowed() const { return allowed_; }

  std::size_t spent() const { return spent_; }

  std::size_t own_steps() const { return own_steps_; }

  const std::stop_token& stop() const { return stop_; }

 private:
  void count(std::size_t steps) {
    spent_ += steps;
    if (spent_ > allowed_) {
      throw Exhausted();
    }
    throw_if_cancelled(stop_);
  }

  void pay_for(std::size_t work, std::size_t steps);

  static constexpr std::size_t steps_a_job = 100'000;
  static constexpr std::size_t steps_a_byte = 300;
  static constexpr std::size_t most_for_sources = 200'000'000;
  static constexpr std::size_t steps_to_read_a_byte = 3;

  std::size_t allowed_ = 100'000'000;
  std::size_t spent_ = 0;
  std::size_t jobs_ = 0;
  std::stop_token stop_;

  // The steps that are paid for once are kept apart, by a hash of the name of their work.
  std::size_t own_steps_ = 0;
  std::map<std::size_t, std::size_t> shared_steps_;

  // A unit does not pay again for what the budget that it came from had paid for.
  const Budget* project_ = nullptr;
};

}  // namespace pwc::frontend::oozie
