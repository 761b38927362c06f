#include "runtime/forecast/forecast.h"

#include <utility>

#include "runtime/forecast/coming_runs.h"
#include "runtime/forecast/forecaster.h"
#include "runtime/scheduler/backfill.h"

namespace pwc::forecast {
namespace {

bool is_waiting_backfill(const scheduler::PlanCatalog& catalog, const plan::Run& run,
                         const store::Record& record) {
  return record.progress.state == State::Waiting && record.progress.gives_way &&
         scheduler::is_backfill(catalog.plan(run), catalog.local(run), record.progress);
}

// Whatever is waiting or running takes slots, be it asked for or not.
void add_registered_runs(Simulation& simulation, store::Store& store, const Request& request) {
  scheduler::PlanCatalog& catalog = simulation.graph().catalog();

  const auto add = [&](store::Record record) {
    const std::optional<plan::Run> run = catalog.run_of(record);
    if (run && !(request.leaves_out_backfills && is_waiting_backfill(catalog, *run, record))) {
      simulation.add(*run, std::move(record));
    }
  };

  for (store::Record& record : store.unfinished(store::all_dates.first)) {
    add(std::move(record));
  }

  if (request.dates) {
    store.for_each(*request.dates, [&](const store::Record& record) {
      const State state = record.progress.state;
      if (state == State::Succeeded || state == State::Skipped || state == State::Discarded) {
        add(record);
      }
    });
  }
}

void add_coming_runs(Simulation& simulation, ComingRuns& coming) {
  for (const plan::Run& run : coming.list()) {
    simulation.add(run, simulation.graph().catalog().record(run));
  }
}

// A run may need one that falls due much later, or one of a backfill, and that one others.
void take_on_with_producers(Simulation& simulation, ComingRuns& coming) {
  const scheduler::Graph& graph = simulation.graph();
  std::size_t seen = 0;

  for (simulation.take_on(); seen < graph.size(); simulation.take_on()) {
    for (; seen < graph.size(); ++seen) {
      const auto id = static_cast<NodeId>(seen);
      const scheduler::Node& node = graph[id];

      if (!node.is_registered() && coming.contains(node.run)) {
        simulation.add(node.run, graph.catalog().record(node.run));
      } else if (node.is_registered() && !node.is_selected &&
                 node.progress().state == State::Waiting && graph.catalog().is_current(node.run)) {
        simulation.add(node.run, graph.record(id));
      }
    }
  }
}

}  // namespace

std::vector<RunIndex> Forecast::critical_path(RunIndex run, std::size_t most) const {
  std::vector<RunIndex> path{run};

  while (path.size() < most && path.back() != runs[run].origin) {
    path.push_back(runs[path.back()].wait.run.value());
  }
  return path;
}

Forecast predict(store::Store& store, const Request& request) {
  const store::Transaction reading(store, store::Store::Access::Read);

  scheduler::PlanCatalog catalog(store);
  ComingRuns coming(store, catalog, request);
  Forecaster forecaster(store, catalog, request);

  add_registered_runs(forecaster.simulation(), store, request);
  add_coming_runs(forecaster.simulation(), coming);
  take_on_with_producers(forecaster.simulation(), coming);
  return forecaster.play(TimingTable(store.timings().all()));
}

}  // namespace pwc::forecast
