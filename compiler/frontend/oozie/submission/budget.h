// A few small files can stand for a vast project: each properties file starts a bundle, each of its
// entries a coordinator, and each of those a tree of sub-workflows. This bounds the product.

#pragma once

#include <cstddef>

#include "compiler/ir/text.h"

namespace pwc::frontend::oozie {

// A step is about as much as four bytes that are kept, or a few dozen instructions.
namespace cost {

// A bundle, coordinator or workflow that is started, with its place in the plan.
constexpr std::size_t application = 500;

// A dataset, an instance, a finding or a look at the disk.
constexpr std::size_t record = 150;

// A property that is copied, or a text that is evaluated.
constexpr std::size_t value = 40;

// An operation of an expression, or a name that is compared with one that may be a slip for it.
constexpr std::size_t operation = 5;

constexpr std::size_t of_bytes(std::size_t count) {
  return count / 4;
}

inline std::size_t of_text(const ir::Text& text) {
  return of_bytes(text.literal().size() + text.holes().size() * sizeof(ir::Text::Hole));
}

// A plain search of a list.
constexpr std::size_t of_search(std::size_t length) {
  return length / 8;
}

}  // namespace cost

class Budget {
 public:
  struct Exhausted {};

  // Work in proportion to the sources is no multiplication, and is never refused.
  void allow_for_sources(std::size_t bytes) { allowed_ += steps_a_byte * bytes; }

  void spend(std::size_t steps) {
    spent_ += steps;
    if (spent_ > allowed_) {
      throw Exhausted();
    }
  }

  std::size_t allowed() const { return allowed_; }

 private:
  static constexpr std::size_t steps_a_byte = 3;

  std::size_t allowed_ = 100'000'000;
  std::size_t spent_ = 0;
};

}  // namespace pwc::frontend::oozie
