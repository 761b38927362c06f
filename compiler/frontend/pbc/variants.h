#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <unordered_map>
#include <vector>

#include "compiler/frontend/pbc/dsl/lower.h"

namespace pwc::frontend::pbc {

// The variants are the templates that a file gives for one target time. Equal ones from different
// evaluations are kept once, with their days united.
class Variants {
 public:
  struct Variant {
    Template lowered;

    // A century of days is larger than most templates, and most have the same.
    std::shared_ptr<const time::DaySet> days;
  };

  void add(std::vector<Template> templates, const time::DaySet& days);

  std::deque<Variant>& all() { return variants_; }

 private:
  void index_new_variants();

  std::deque<Variant> variants_;
  std::unordered_multimap<std::size_t, std::size_t> by_hash_;
};

}  // namespace pwc::frontend::pbc
