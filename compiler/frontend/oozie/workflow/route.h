// A job's properties settle some decisions, and so which nodes its runs can come to, and how.

#pragma once

#include <cstddef>
#include <vector>

#include "compiler/frontend/oozie/workflow/step.h"

namespace pwc::frontend::oozie::workflow {

class Route {
 public:
  explicit Route(const Graph& graph);

  bool comes_to(std::size_t node) const { return arrivals_[node].is_reached; }

  // The steps are taken in the graph's order. Each learns how the job comes to it.
  void take(Step& step);

 private:
  struct Arrival {
    bool is_reached = false;
    bool is_by_success = false;

    // Some way here passes no decision that lacks a value.
    bool is_beyond_doubt = false;
  };

  const Graph& graph_;
  std::vector<Arrival> arrivals_;
};

// Each node gets the reach that it has where nothing settles a decision.
std::vector<Reach> reaches_without_job(const Graph& graph);

}  // namespace pwc::frontend::oozie::workflow
