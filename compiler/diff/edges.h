// The edges say which jobs of a plan wait for which, on any date.

#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "compiler/dependencies/graph.h"
#include "compiler/diff/compared_plan.h"

namespace pwc::diff {

using JobNames = std::set<std::string_view>;

class Edges {
 public:
  explicit Edges(const ComparedPlan& compared);

  // Upstream jobs make what the templates need.
  JobNames upstream_of(const Templates& templates) const;

  // Jobs with equal marks have the same upstream, whichever plans they are in. It is quick even
  // when thousands of jobs make one product.
  std::size_t upstream_mark(const Templates& templates) const;

  // Downstream jobs wait for any of those named, directly or not. The named ones are left out.
  JobNames downstream_of(const JobNames& names) const;

 private:
  std::string_view name_of(plan::JobId job) const;

  const ComparedPlan& compared_;
  dependencies::Graph graph_;
  support::Store<dependencies::DemandId, std::size_t> marks_;

  // Each node of `dependencies::Nodes` has a list of those that wait for it.
  std::vector<std::vector<std::uint32_t>> waiters_;
};

}  // namespace pwc::diff
