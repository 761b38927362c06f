#include "runtime/operations/simulate.h"

#include <algorithm>

#include "runtime/forecast/simulation.h"
#include "runtime/operations/loaded_plan.h"
#include "runtime/store/memory_store.h"

namespace pwc::operations {
namespace {

std::optional<UnmetNeed> first_unmet_need(const scheduler::Graph& graph,
                                          const scheduler::Node& node) {
  for (const scheduler::ProductId need : node.needs) {
    if (node.progress().state == store::State::Waiting && !graph[need].is_met()) {
      return unmet_need(graph, blockers_of(graph, need).front());
    }
  }
  return std::nullopt;
}

std::vector<SimulatedRun> simulated_runs(const scheduler::Graph& graph) {
  std::vector<scheduler::NodeId> ids;
  for (std::size_t index = 0; index < graph.size(); ++index) {
    if (const auto id = static_cast<scheduler::NodeId>(index); graph[id].is_selected) {
      ids.push_back(id);
    }
  }
  std::ranges::stable_sort(ids, {}, [&](scheduler::NodeId id) {
    return graph[id].progress().started.value_or(store::Time::max());
  });

  std::vector<SimulatedRun> runs;
  runs.reserve(ids.size());
  for (const scheduler::NodeId id : ids) {
    const scheduler::Node& node = graph[id];
    const store::Progress& progress = node.progress();
    runs.push_back({graph.id_of(id), graph.catalog().job_name(node.run), node.run.moment.day,
                    progress.state, progress.note, progress.started, progress.finished,
                    first_unmet_need(graph, node)});
  }
  return runs;
}

}  // namespace

Simulated simulate(const Selection& selection, std::size_t slots) {
  const LoadedPlan loaded(selection.plan, selection.part);
  const scheduler::ChosenRuns choice = choose_runs(loaded.plan(), selection);

  const auto store = store::open_in_memory();

  // As a backfill does, it begins once the dates are over. `latest` counts back from then.
  const time::Instant start =
      loaded.plan().zone.to_instant((selection.dates.last + 1) * time::seconds_per_day);
  scheduler::Registrar(loaded.version(), *store).enter_or_restart(choice, store::to_time(start));
  scheduler::Simulation simulation(*store, loaded.version(), choice.runs, slots,
                                   store::to_time(start));
  simulation.play();
  return {simulated_runs(simulation.graph()), simulation.tally()};
}

}  // namespace pwc::operations
