#pragma once

#include <cstddef>
#include <unordered_map>
#include <vector>

#include "compiler/frontend/pbc/dsl/lower.h"

namespace pwc::frontend::pbc {

// The templates that a file gives for one target time. Equal ones from different evaluations are
// kept once, with their days united.
class Variants {
 public:
  struct Variant {
    Template lowered;
    plan::DaySet days;
  };

  void add(std::vector<Template> templates, const plan::DaySet& days);

  std::vector<Variant>& all() { return variants_; }

 private:
  void index_new_variants();

  std::vector<Variant> variants_;
  std::unordered_multimap<std::size_t, std::size_t> by_hash_;
};

}  // namespace pwc::frontend::pbc
