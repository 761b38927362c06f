#include "runtime/scheduler/reasons.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "runtime/scheduler/slots.h"

namespace pwc::scheduler {
namespace {

std::string describe_producer(const Graph& graph, const Node& node) {
  if (!node.is_registered() && graph.history().removal(node.key, node.run.moment.day)) {
    return "was deleted";
  }
  if (!node.is_registered()) {
    return fmt::format("was never run: {} is not registered for it",
                       time::format_date(node.run.moment.day));
  }
  return node.progress().state == State::Waiting ? "is waiting" : describe_state(node.progress());
}

}  // namespace

std::string describe_state(const Progress& progress) {
  constexpr std::array<std::string_view, store::state_names.size()> phrases{
      "is waiting",   "is running", "succeeded",   "failed",
      "is suspended", "timed out",  "was skipped", "was discarded"};

  const std::string_view phrase = phrases[static_cast<std::size_t>(progress.state)];
  return fmt::format("{}{}{}", phrase, progress.note.empty() ? "" : ": ", progress.note);
}

std::vector<Reason> reasons_for_lack(const Graph& graph, ProductId id) {
  const Product& product = graph[id];
  if (product.kind == Product::Kind::Unproduced) {
    return {{fmt::format("needs `{}`, which nothing in the plan produces", product.name)}};
  }

  std::vector<Reason> reasons;
  for (const NodeId producer : product.producers) {
    if (graph.holds_back(producer, id)) {
      reasons.push_back(
          {fmt::format("needs `{}` from {}, which {}", product.name, graph.id_of(producer),
                       describe_producer(graph, graph[producer])),
           producer});
    }
  }
  return reasons;
}

std::optional<std::string> time_reason(const Graph& graph, NodeId id, Timing timing, Time now) {
  const Node& node = graph[id];
  const plan::Plan& plan = graph.catalog().plan(node.run);
  const plan::Run run = graph.catalog().local(node.run);

  if (const std::optional<Time> retry = node.progress().retry_at; retry && *retry > now) {
    return fmt::format("waits until {} for a retry, since it {}", format_time(*retry, plan.zone),
                       node.progress().note);
  }

  const std::optional<Time> start = earliest_start(plan, run, timing);
  if (!start || *start <= now) {
    return std::nullopt;
  }

  const bool is_set = earliest_start(plan, run, Timing::StartTime).has_value();
  return fmt::format("waits for {}, {}", is_set ? "its start time" : "the end of its period",
                     format_time(*start, plan.zone));
}

std::optional<std::string> placement_reason(const Graph& graph, NodeId id) {
  const auto [node, host] = placement_of(graph.catalog(), graph[id].run);
  if (!node && !host) {
    return std::nullopt;
  }
  return fmt::format("is only for a worker{}{}", node ? " with the node `" + *node + "`" : "",
                     host ? " on the host `" + *host + "`" : "");
}

Occupancy::Occupancy(store::Store& store) {
  for (const Record& record : store.waiting()) {
    if (record.progress.created) {
      add(past_throttle_, record);
    }
  }
  for (const Record& record : store.running()) {
    add(running_, record);
  }
}

void Occupancy::add(ByJob& jobs, const Record& record) {
  ++jobs.try_emplace(record.job, Occupants{.first_id = record.id}).first->second.count;
}

Occupancy::Occupants Occupancy::occupants_of(const ByJob& jobs, const std::string& job) {
  const auto found = jobs.find(job);
  return found == jobs.end() ? Occupants() : found->second;
}

std::optional<std::string> Occupancy::throttle_reason(const Graph& graph, NodeId id) const {
  const plan::Action* action = graph.catalog().action(graph[id].run);
  if (action == nullptr || graph[id].progress().created) {
    return std::nullopt;
  }

  const Occupants waiting = occupants_of(past_throttle_, graph.catalog().job_name(graph[id].run));
  if (waiting.count < waiting_limit(action->controls)) {
    return std::nullopt;
  }
  return fmt::format(
      "is held by its coordinator's throttle of {}: so many actions wait already, first {}",
      waiting_limit(action->controls), waiting.first_id);
}

std::optional<std::string> Occupancy::concurrency_reason(const Graph& graph, NodeId id) const {
  const plan::Action* action = graph.catalog().action(graph[id].run);
  if (action == nullptr || action->controls.concurrency < 0) {
    return std::nullopt;
  }

  const Occupants running = occupants_of(running_, graph.catalog().job_name(graph[id].run));
  if (running.count < action->controls.concurrency) {
    return std::nullopt;
  }
  return fmt::format("is held by its coordinator's concurrency limit of {}{}",
                     action->controls.concurrency,
                     running.count == 0 ? "" : ": " + running.first_id + " is running");
}

std::string describe_exemption(const Graph& graph, NodeId producer, Exemption exemption) {
  const PlanCatalog& catalog = graph.catalog();
  const plan::Run& run = graph[producer].run;
  const store::Beginning& beginning =
      catalog.job_table().project(catalog.job_record(run).project).beginning;

  switch (exemption) {
    case Exemption::BeforeProject:
      return beginning.time
                 ? "was due before the project began, at " +
                       format_time(*beginning.time, catalog.plan(run).zone)
                 : "is before the project's first date, " + time::format_date(beginning.date);
    case Exemption::OnLoop:
      return "is from before its job began, which is on a loop and could not start otherwise";
    case Exemption::Renamed:
      return "has taken the place of a run of an earlier plan, which succeeded";
    case Exemption::Pruned:
      return "succeeded, and was pruned";
    case Exemption::LookedFor:
      return "has a done-flag that is looked for";
    default:
      return "is not among the runs chosen";
  }
}

std::string describe_assumption(const Graph& graph, const Assumption& assumption) {
  const auto& [id, producer, exemption] = assumption;
  const Product& product = graph[id];

  const std::string cause =
      producer ? graph.id_of(*producer) + " " + describe_exemption(graph, *producer, exemption)
               : "it is declared external";
  const bool is_whole = product.producers.size() <= 1 || product.is_met();
  return fmt::format("`{}` counts as {}: {}", product.name, is_whole ? "met" : "met in part",
                     cause);
}

std::string describe_orphan(const PlanCatalog& catalog, const Record& record) {
  const JobRecord* job = catalog.job_table().job(record.job);
  return job != nullptr && job->has_left() ? "its job has left the project"
                                           : "its job no longer has this run";
}

}  // namespace pwc::scheduler
