#include "compiler/inspect/impact.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "compiler/dependencies/loops.h"
#include "runtime/plan/describe.h"

namespace pwc::inspect {
namespace {

using dependencies::DemandId;

// The search goes breadth first, so each job is met at its least depth.
class ImpactSearch {
 public:
  explicit ImpactSearch(const Flow& flow)
      : flow_(flow),
        plan_(flow.plan()),
        nodes_(flow.graph()),
        waiters_(plan_.jobs.size() + flow.graph().demands().size() +
                 flow.graph().supplies().size()),
        is_reached_(waiters_.size()) {
    for (const dependencies::Edge& edge : dependencies::waiting_edges(flow.graph())) {
      waiters_[edge.to].push_back(edge.from);
    }
  }

  std::vector<AffectedJob> run(const Subject& subject) {
    std::vector<plan::JobId> level = subject.templates;
    for (const plan::JobId job : level) {
      own_names_.insert(flow_.name_of(job));
      is_reached_[dependencies::Nodes::of(job)] = true;
    }
    for (const DemandId demand : subject.demands) {
      reach(demand, "");
    }

    while (!level.empty() || !next_level_.empty()) {
      for (const plan::JobId job : level) {
        follow_products(job);
      }
      level = std::exchange(next_level_, {});
      ++depth_;
    }

    std::vector<AffectedJob> jobs;
    for (auto& [name, job] : affected_) {
      jobs.push_back(std::move(job));
    }
    std::ranges::stable_sort(jobs, {}, &AffectedJob::depth);
    return jobs;
  }

 private:
  bool is_new(std::uint32_t node) {
    const bool was_reached = is_reached_[node];
    is_reached_[node] = true;
    return !was_reached;
  }

  void follow_products(plan::JobId job) {
    for (const std::uint32_t supply : waiters_[dependencies::Nodes::of(job)]) {
      if (!is_new(supply)) {
        continue;
      }
      for (const std::uint32_t demand : waiters_[supply]) {
        reach(nodes_.demand(demand).value_or(DemandId()), flow_.name_of(job));
      }
    }
  }

  void reach(DemandId id, const std::string& producer) {
    if (!is_new(nodes_.of(id))) {
      return;
    }

    const dependencies::Demand& demand = flow_.graph().demands()[id];
    for (const dependencies::Use user : demand.users) {
      if (is_new(dependencies::Nodes::of(user.job))) {
        next_level_.push_back(user.job);
        add(user.job, demand, producer);
      }
    }
  }

  // A job that differs from day to day has several templates.
  void add(plan::JobId id, const dependencies::Demand& demand, const std::string& producer) {
    const plan::Job& job = plan_.jobs[id];
    const std::string& name = flow_.name_of(id);
    if (own_names_.contains(name)) {
      return;
    }

    const auto [entry, is_first] = affected_.try_emplace(name);
    AffectedJob& affected = entry->second;
    if (is_first) {
      affected = {.job = name,
                  .depth = depth_,
                  .need = plan::describe(plan_.expressions, demand.written),
                  .producer = producer,
                  .source = fmt::format("{}:{}", plan_.expressions.strings[job.file], job.line)};
    }

    if (const std::optional<std::int64_t> deadline = deadline_of(plan_, id)) {
      affected.deadline = std::min(affected.deadline.value_or(*deadline), *deadline);
    }
  }

  const Flow& flow_;
  const plan::Plan& plan_;
  dependencies::Nodes nodes_;

  // Each node has a list of those that wait for it.
  std::vector<std::vector<std::uint32_t>> waiters_;
  std::vector<bool> is_reached_;

  std::set<std::string_view> own_names_;
  std::int64_t depth_ = 1;
  std::vector<plan::JobId> next_level_;
  std::map<std::string_view, AffectedJob> affected_;
};

}  // namespace

std::vector<AffectedJob> impact_of(const Flow& flow, const Subject& subject) {
  return ImpactSearch(flow).run(subject);
}

}  // namespace pwc::inspect
