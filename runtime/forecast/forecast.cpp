#include "runtime/forecast/forecast.h"

#include <utility>

#include "runtime/forecast/coming_runs.h"
#include "runtime/forecast/forecaster.h"

namespace pwc::forecast {
namespace {

// Whatever is waiting or running takes slots, be it asked for or not.
void add_registered_runs(Simulation& simulation, store::Store& store, const Request& request) {
  scheduler::PlanCatalog& catalog = simulation.graph().catalog();

  const auto add = [&](store::Record record) {
    if (const std::optional<plan::Run> run = catalog.run_of(record)) {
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

// A run may need one that falls due much later, and that one others.
void add_coming_runs(Simulation& simulation, ComingRuns& coming) {
  const scheduler::Graph& graph = simulation.graph();
  std::vector<plan::Run> runs = coming.list();
  std::size_t seen = 0;

  do {
    for (const plan::Run& run : std::exchange(runs, {})) {
      simulation.add(run, graph.catalog().record(run));
    }
    simulation.take_on();

    for (; seen < graph.size(); ++seen) {
      const scheduler::Node& node = graph[static_cast<NodeId>(seen)];
      if (!node.is_registered() && coming.contains(node.run)) {
        runs.push_back(node.run);
      }
    }
  } while (!runs.empty());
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
  return forecaster.play(TimingTable(store.timings().all()));
}

}  // namespace pwc::forecast
