#include "compiler/diff/edges.h"

#include <functional>

#include "compiler/dependencies/loops.h"

namespace pwc::diff {

Edges::Edges(const ComparedPlan& compared) : compared_(compared), graph_(compared.plan) {
  support::Store<dependencies::SupplyId, std::size_t> supply_marks;
  for (const dependencies::Supply& supply : graph_.supplies()) {
    std::size_t mark = 0;
    for (const dependencies::Use maker : supply.makers) {
      mark += std::hash<std::string_view>{}(name_of(maker.job));
    }
    supply_marks.add(mark);
  }

  for (const dependencies::Demand& demand : graph_.demands()) {
    std::size_t mark = 0;
    for (const dependencies::SupplyId supply : graph_.suppliers_of(demand)) {
      mark += supply_marks[supply];
    }
    marks_.add(mark);
  }

  waiters_.resize(compared.plan.jobs.size() + graph_.demands().size() + graph_.supplies().size());
  for (const dependencies::Edge& edge : dependencies::waiting_edges(graph_)) {
    waiters_[edge.to].push_back(edge.from);
  }
}

JobNames Edges::upstream_of(const Templates& templates) const {
  JobNames names;

  for (const plan::JobId job : templates) {
    for (const dependencies::DemandId demand : graph_.demands_of(job)) {
      for (const dependencies::SupplyId supply : graph_.suppliers_of(graph_.demands()[demand])) {
        for (const dependencies::Use maker : graph_.supplies()[supply].makers) {
          names.insert(name_of(maker.job));
        }
      }
    }
  }
  return names;
}

std::size_t Edges::upstream_mark(const Templates& templates) const {
  std::size_t mark = 0;

  for (const plan::JobId job : templates) {
    for (const dependencies::DemandId demand : graph_.demands_of(job)) {
      mark += marks_[demand];
    }
  }
  return mark;
}

JobNames Edges::downstream_of(const JobNames& names) const {
  const dependencies::Nodes nodes(graph_);
  std::vector<bool> is_reached(waiters_.size());
  std::vector<std::uint32_t> pending;

  for (const std::string_view name : names) {
    if (const auto job = compared_.jobs.find(name); job != compared_.jobs.end()) {
      for (const plan::JobId id : job->second) {
        pending.push_back(dependencies::Nodes::of(id));
      }
    }
  }

  JobNames downstream;
  while (!pending.empty()) {
    const std::uint32_t node = pending.back();
    pending.pop_back();
    if (is_reached[node]) {
      continue;
    }

    is_reached[node] = true;
    pending.insert(pending.end(), waiters_[node].begin(), waiters_[node].end());
    if (const auto job = nodes.job(node); job && !names.contains(name_of(*job))) {
      downstream.insert(name_of(*job));
    }
  }
  return downstream;
}

std::string_view Edges::name_of(plan::JobId job) const {
  return compared_.plan.expressions.strings[compared_.plan.jobs[job].name];
}

}  // namespace pwc::diff
