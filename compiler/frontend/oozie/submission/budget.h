// A few small files can stand for a vast project: each properties file starts a bundle, each of its
// entries a coordinator, and each of those a tree of sub-workflows. This bounds the product.

#pragma once

#include <algorithm>
#include <cstddef>

#include "compiler/ir/text.h"

namespace pwc::frontend::oozie {

// A step is about as much as two bytes that are kept, or a few dozen instructions.
namespace cost {

// A bundle, coordinator or workflow that is started, with its place in the plan.
constexpr std::size_t application = 500;

constexpr std::size_t dataset = 300;

// An instance, a finding or a look at the disk.
constexpr std::size_t record = 150;

// A property that is copied, or a text that is evaluated.
constexpr std::size_t value = 40;

// An operation of an expression, or a name that is compared with one that may be a slip for it.
constexpr std::size_t operation = 5;

constexpr std::size_t of_bytes(std::size_t count) {
  return count / 2;
}

inline std::size_t of_text(const ir::Text& text) {
  return of_bytes(text.bytes());
}

// A plain search of a list.
constexpr std::size_t of_search(std::size_t length) {
  return length / 8;
}

}  // namespace cost

class Budget {
 public:
  struct Exhausted {};

  // Each line of a bundle gets a copy of the properties, so sources may ask for far more than their
  // size. Past what fits in memory, they get only what reading them takes.
  void allow_for_sources(std::size_t bytes) {
    allowed_ += std::min(steps_a_byte * bytes, most_for_sources) + steps_to_read_a_byte * bytes;
  }

  // For a job that has a line of its own. It comes when the job's turn does, so that jobs which are
  // each too large are refused soon, however many there are.
  void allow_for_job() { allowed_ += steps_a_job; }

  void spend(std::size_t steps) {
    spent_ += steps;
    if (spent_ > allowed_) {
      throw Exhausted();
    }
  }

  std::size_t allowed() const { return allowed_; }

 private:
  static constexpr std::size_t steps_a_job = 100'000;
  static constexpr std::size_t steps_a_byte = 300;
  static constexpr std::size_t most_for_sources = 200'000'000;
  static constexpr std::size_t steps_to_read_a_byte = 3;

  std::size_t allowed_ = 100'000'000;
  std::size_t spent_ = 0;
};

}  // namespace pwc::frontend::oozie
