#include "runtime/operations/simulate.h"

#include <algorithm>
#include <set>

#include "runtime/forecast/forecaster.h"
#include "runtime/operations/error.h"
#include "runtime/operations/loaded_plan.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/run_changes.h"
#include "runtime/store/memory_store.h"

namespace pwc::operations {
namespace {

// As in a backfill, no run waits for its time or for data. The timings may be null.
class BackfillTimetable final : public forecast::Timetable {
 public:
  BackfillTimetable(const scheduler::Graph& graph, const forecast::TimingTable* timings)
      : graph_(graph), timings_(timings) {}

  store::Duration duration_of(scheduler::NodeId id) const override {
    if (timings_ == nullptr) {
      return std::chrono::seconds(1);
    }
    return timings_->usual_duration(graph_.catalog().job_name(graph_[id].run))
        .value_or(store::Duration());
  }

  std::optional<store::Time> not_before(scheduler::NodeId /*id*/) const override {
    return std::nullopt;
  }

 private:
  const scheduler::Graph& graph_;
  const forecast::TimingTable* timings_;
};

std::vector<store::JobTimings> read_timings(const store::Address& address) {
  const auto store = open_existing_store({address}, store::Purpose::Inspect);
  const store::Transaction reading(*store, store::Store::Access::Read);
  return store->timings().all();
}

// The runs become the graph's first nodes, in their order.
void take_on(forecast::Simulation& simulation, const std::vector<plan::Run>& runs) {
  for (const plan::Run& run : runs) {
    simulation.add(run, simulation.graph().catalog().record(run));
  }
  simulation.take_on();
}

std::optional<UnmetNeed> first_unmet_need(const scheduler::Graph& graph,
                                          const scheduler::Node& node) {
  for (const scheduler::ProductId need : node.needs) {
    if (node.progress().state == store::State::Waiting && !graph[need].is_met()) {
      return unmet_need(graph, blockers_of(graph, need).front());
    }
  }
  return std::nullopt;
}

SimulatedRun simulated_run(const scheduler::Graph& graph, scheduler::NodeId id) {
  const scheduler::Node& node = graph[id];
  const store::Progress& progress = node.progress();

  return {graph.id_of(id),     graph.catalog().job_name(node.run),
          node.run.moment.day, progress.state,
          progress.note,       progress.started,
          progress.finished,   first_unmet_need(graph, node)};
}

class Simulator {
 public:
  Simulator(const scheduler::PlanVersion& version, const Selection& selection, std::size_t slots)
      : plan_(version.plan),
        choice_(choose_runs(plan_, selection)),
        slots_(slots),
        end_of_dates_(store::to_time(
            plan_.zone.to_instant((selection.dates.last + 1) * time::seconds_per_day))) {
    // The store has only the plan and its jobs. The runs are the simulations' own.
    scheduler::Registrar(version, *store_)
        .enter_or_restart({{}, choice_.first_date, choice_.jobs}, end_of_dates_);
    catalog_.emplace(*store_, &version);
  }

  std::size_t run_count() const { return choice_.runs.size(); }

  // As a backfill does, it begins once the dates are over. `latest` counts back from then.
  Simulated play_backfill(const forecast::TimingTable* timings) {
    forecast::Simulation simulation(*store_, *catalog_, {.slots = slots_, .is_isolated = true},
                                    end_of_dates_);
    take_on(simulation, choice_.runs);
    simulation.play(BackfillTimetable(simulation.graph(), timings));

    Simulated result{.tally = simulation.tally()};
    result.runs.reserve(choice_.runs.size());
    for (std::size_t index = 0; index < choice_.runs.size(); ++index) {
      result.runs.push_back(
          simulated_run(simulation.graph(), static_cast<scheduler::NodeId>(index)));
    }
    return result;
  }

  // A backfill is past its deadlines before it begins, so they are judged in a play of their own.
  void judge_deadlines(std::vector<SimulatedRun>& runs, const forecast::TimingTable& timings) {
    forecast::Request request{.now = store::Time::max(), .slots = slots_};
    for (const plan::Run& run : choice_.runs) {
      request.now = std::min(request.now, scheduler::due_time(plan_, run));
    }

    forecast::Forecaster forecaster(*store_, *catalog_, request, /*is_isolated=*/true);
    take_on(forecaster.simulation(), choice_.runs);
    const forecast::Forecast forecast = forecaster.play(timings);

    for (std::size_t index = 0; index < runs.size(); ++index) {
      runs[index].deadline = forecast.runs[index].deadline;
      runs[index].expected_finish = forecast.runs[index].finish;
      runs[index].is_late = forecast.runs[index].is_late;
    }
  }

  // The times that rest on no timing are taken out of the runs.
  SimulatedTimes measure(std::vector<SimulatedRun>& runs, const forecast::TimingTable& timings) {
    SimulatedTimes times{.zone = plan_.zone};
    std::set<std::string> untimed_jobs;

    for (SimulatedRun& run : runs) {
      if (!run.started || !run.finished) {
        continue;
      }

      if (timings.of(run.job).durations.empty()) {
        untimed_jobs.insert(run.job);
        run.started.reset();
        run.finished.reset();
      } else {
        times.length = std::max(times.length, std::optional(*run.finished - end_of_dates_));
      }
    }

    times.untimed_jobs.assign(untimed_jobs.begin(), untimed_jobs.end());
    return times;
  }

 private:
  const plan::Plan& plan_;
  scheduler::ChosenRuns choice_;
  std::size_t slots_;
  store::Time end_of_dates_;

  std::unique_ptr<store::Store> store_ = store::open_in_memory();
  std::optional<scheduler::PlanCatalog> catalog_;
};

void sort_by_start(std::vector<SimulatedRun>& runs) {
  std::ranges::stable_sort(
      runs, {}, [](const SimulatedRun& run) { return run.started.value_or(store::Time::max()); });
}

Simulated play(Simulator& simulator, std::optional<std::vector<store::JobTimings>> timings) {
  if (!timings) {
    Simulated result = simulator.play_backfill(nullptr);
    sort_by_start(result.runs);
    return result;
  }

  const forecast::TimingTable table(std::move(*timings));
  Simulated result = simulator.play_backfill(&table);

  simulator.judge_deadlines(result.runs, table);
  sort_by_start(result.runs);
  result.times = simulator.measure(result.runs, table);
  return result;
}

}  // namespace

Simulated simulate(const Selection& selection, std::size_t slots,
                   const std::optional<store::Address>& timings) {
  const LoadedPlan loaded(selection.plan, selection.part);
  Simulator simulator(loaded.version(), selection, slots);
  return play(simulator, timings ? std::optional(read_timings(*timings)) : std::nullopt);
}

Simulated simulate_stored(const Context& context, const StoredSimulationRequest& request) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  std::optional<store::Transaction> reading(std::in_place, *store, store::Store::Access::Read);

  const auto jobs = jobs_by_plan(*store, request.project, request.selection.jobs);
  require_some_runs(jobs.size(), request.selection);
  if (jobs.size() > 1) {
    throw Error(Error::Kind::SeveralPlans,
                "a simulation is of one plan, and several define these jobs; choose a project, or "
                "some of its jobs");
  }

  const auto plan = scheduler::shared_stored_plan(*store, jobs.begin()->first);
  const std::string file = store->plan_file(jobs.begin()->first).value_or("");
  auto timings = request.is_timed ? std::optional(store->timings().all()) : std::nullopt;
  reading.reset();

  // The plan may also hold jobs that have left, or that another plan now defines.
  Selection selection = request.selection;
  selection.jobs = jobs.begin()->second;

  const scheduler::PlanVersion version{*plan, file};
  Simulator simulator(version, selection, request.slots);
  require_few_enough(simulator.run_count());
  return play(simulator, std::move(timings));
}

}  // namespace pwc::operations
