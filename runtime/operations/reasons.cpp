#include "runtime/operations/reasons.h"

#include "runtime/scheduler/backfill.h"

namespace pwc::operations {

UnmetNeed unmet_need(const scheduler::Graph& graph, scheduler::Blocker blocker) {
  const std::string& product = graph[blocker.product].name;
  if (!blocker.producer) {
    return {product};
  }

  const scheduler::Node& node = graph[*blocker.producer];
  Producer producer{graph.id_of(*blocker.producer), node.run.moment.day};

  if (node.is_registered()) {
    producer.state = node.progress().state;
    producer.note = node.progress().note;
  } else {
    producer.was_deleted = graph.history().removal(node.key, producer.date).has_value();
  }
  return {product, std::move(producer)};
}

std::optional<TimeWait> time_wait(const scheduler::Graph& graph, scheduler::NodeId id,
                                  scheduler::Timing timing, store::Time now) {
  const scheduler::Node& node = graph[id];
  const plan::Plan& plan = graph.catalog().plan(node.run);
  const plan::Run run = graph.catalog().local(node.run);

  if (const std::optional<store::Time> retry = node.progress().retry_at; retry && *retry > now) {
    return TimeWait{TimeWait::Kind::Retry, {*retry, plan.zone}, node.progress().note};
  }

  const std::optional<store::Time> start = scheduler::earliest_start(plan, run, timing);
  if (!start || *start <= now) {
    return std::nullopt;
  }

  const bool is_set =
      scheduler::earliest_start(plan, run, scheduler::Timing::StartTime).has_value();
  return TimeWait{is_set ? TimeWait::Kind::StartTime : TimeWait::Kind::EndOfPeriod,
                  {*start, plan.zone}};
}

std::optional<PausedJob> HoldFinder::pause_of(scheduler::NodeId id) {
  const plan::Run& run = graph_[id].run;
  if (!graph_.catalog().is_paused(run)) {
    return std::nullopt;
  }

  if (!pauses_) {
    pauses_ = read_pauses(*graph_.history().store());
  }

  PausedJob paused{graph_.catalog().job_name(run)};
  if (const auto known = pauses_->find(paused.job);
      known != pauses_->end() && !known->second.actor.user.empty()) {
    paused.pause = known->second;
  }
  return paused;
}

std::vector<scheduler::PoolId> HoldFinder::full_pool_ids(scheduler::NodeId id) {
  const scheduler::PlanCatalog& catalog = graph_.catalog();
  const scheduler::Node& node = graph_[id];

  return pools_.full_pools(
      pools_.of(catalog, node.run),
      scheduler::gives_way(catalog.plan(node.run), catalog.local(node.run), node.progress(), now_));
}

std::vector<scheduler::PoolUse> HoldFinder::full_pools_of(scheduler::NodeId id) {
  std::vector<scheduler::PoolUse> uses;
  for (const scheduler::PoolId pool : full_pool_ids(id)) {
    uses.push_back(pools_.use_of(pool));
  }
  return uses;
}

std::optional<scheduler::PoolUse> HoldFinder::next_full_pool_of(scheduler::NodeId id) {
  for (const scheduler::PoolId pool : full_pool_ids(id)) {
    if (given_pools_.insert(pool).second) {
      return pools_.use_of(pool);
    }
  }
  return std::nullopt;
}

ExemptRun exempt_run(const scheduler::Graph& graph, scheduler::NodeId producer,
                     scheduler::Exemption exemption) {
  const scheduler::PlanCatalog& catalog = graph.catalog();
  const plan::Run& run = graph[producer].run;
  const store::ProjectRecord& project =
      catalog.job_table().project(catalog.job_record(run).project);

  return {graph.id_of(producer), exemption, project.beginning, catalog.plan(run).zone};
}

Orphan orphan_of(const scheduler::PlanCatalog& catalog, const store::Record& record) {
  const store::JobRecord* job = catalog.job_table().job(record.job);
  return job != nullptr && job->has_left() ? Orphan::JobHasLeft : Orphan::JobLacksRun;
}

std::string_view cause_of(Orphan orphan) {
  return orphan == Orphan::JobHasLeft ? "its job has left the project"
                                      : "its job no longer has this run";
}

}  // namespace pwc::operations
