#include "runtime/forecast/forecaster.h"

#include <algorithm>
#include <map>

#include "runtime/forecast/outlooks.h"

namespace pwc::forecast {

Forecaster::Forecaster(store::Store& store, scheduler::PlanCatalog& catalog, const Request& request,
                       bool is_isolated)
    : store_(store),
      catalog_(catalog),
      request_(request),
      capacity_(store, catalog.job_table().projects(), request),
      simulation_(store, catalog, policy(is_isolated), request.now) {}

// It is a worker's, since that is always at work, as a store's ticks are between them. Due times
// are left to the expectations.
scheduler::Policy Forecaster::policy(bool is_isolated) {
  scheduler::Policy policy{.timing = scheduler::Timing::StartTime, .is_isolated = is_isolated};

  // Each poll goes over all the actions that wait for producers.
  policy.poll = std::chrono::minutes(5);
  policy.nodes = capacity_.nodes();
  policy.routing = &capacity_;
  return policy;
}

Forecast Forecaster::play(const TimingTable& timings) {
  const Expectations expectations(simulation_.graph(), timings, request_.now,
                                  capacity_.has_workers());
  inherit_attempts(expectations);
  simulation_.play(expectations);

  Forecast forecast{.runs = outlooks_after(simulation_, expectations, capacity_, request_),
                    .has_history = timings.has_durations(),
                    .pace = expectations.pace()};
  describe_projects(forecast);
  return forecast;
}

// An attempt whose runtime has died is repeated, and one that an operator has stopped fails.
void Forecaster::inherit_attempts(const Expectations& expectations) {
  using Kind = scheduler::Outcome::Kind;

  const scheduler::Graph& graph = simulation_.graph();
  std::map<store::Owner, bool> is_alive;

  for (std::size_t index = 0; index < graph.size(); ++index) {
    const auto id = static_cast<NodeId>(index);
    const store::Progress& progress = graph[id].progress();
    const Expectation* expected = expectations.find(id);
    if (expected == nullptr || progress.state != State::Running) {
      continue;
    }

    if (!is_alive.contains(progress.owner)) {
      is_alive.emplace(progress.owner, store_.is_alive(progress.owner));
    }

    const std::size_t node = capacity_.seat(catalog_, graph[id].run, progress);
    if (is_alive.at(progress.owner) && !progress.is_stopping) {
      simulation_.inherit(id, node, request_.now + expected->time_left, Kind::Succeeded);
    } else {
      simulation_.inherit(id, node, request_.now, Kind::Stopped);
    }
  }
}

void Forecaster::describe_projects(Forecast& forecast) const {
  const scheduler::Graph& graph = simulation_.graph();
  std::vector<store::ProjectId> busy;

  for (std::size_t index = 0; index < graph.size(); ++index) {
    const plan::Run& run = graph[static_cast<NodeId>(index)].run;
    forecast.zones.try_emplace(catalog_.job_record(run).project, catalog_.plan(run).zone);
  }

  for (const ExpectedRun& run : forecast.runs) {
    if (run.earliest_finish && std::ranges::count(busy, run.project) == 0) {
      busy.push_back(run.project);
    }
  }

  forecast.slots = capacity_.slots_of(busy);
  for (const store::ProjectId project : busy) {
    if (!capacity_.is_served(project)) {
      forecast.unserved_projects.push_back(catalog_.job_table().project(project));
    }
  }
}

}  // namespace pwc::forecast
