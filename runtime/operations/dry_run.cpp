#include "runtime/operations/dry_run.h"

#include <utility>

#include "runtime/operations/loaded_plan.h"
#include "runtime/plan/evaluate.h"
#include "runtime/process/scripts.h"
#include "runtime/scheduler/waiting_runs.h"
#include "runtime/store/clocks.h"
#include "runtime/workflow/dry_run.h"

namespace pwc::operations {
namespace {

using scheduler::NodeId;

std::vector<std::string> awaited_paths(const scheduler::Graph& graph, NodeId id) {
  const plan::Run& run = graph[id].run;
  const plan::Expressions& expressions = graph.catalog().plan(run).expressions;
  std::vector<std::string> paths;

  if (const plan::Action* action = graph.catalog().action(run)) {
    for (const plan::Event& input : action->inputs) {
      for (const std::string& uri : plan::render(expressions, input.uris, run.moment)) {
        paths.push_back(plan::flag_path(expressions, *action, input, uri));
      }
    }
  }

  for (const scheduler::ProductId need : graph[id].needs) {
    if (graph[need].kind == scheduler::Product::Kind::Path) {
      paths.push_back(graph[need].name);
    }
  }
  return paths;
}

// This gives the state that a run would have once `run` had registered it.
store::State state_to_be(const scheduler::Graph& graph, NodeId id) {
  const scheduler::Node& node = graph[id];
  if (!node.is_registered()) {
    return graph.catalog().first_progress(node.run).state;
  }

  const store::State state = node.progress().state;
  return store::is_failure(state) || state == store::State::Running ? store::State::Waiting : state;
}

// This gives how many of the runs then wait.
std::int64_t pretend_to_register(scheduler::Graph& graph, const std::vector<NodeId>& runs,
                                 store::Entry entry) {
  std::int64_t waiting = 0;
  std::vector<NodeId> listed_already;

  for (const NodeId id : runs) {
    const store::Progress& known = graph[id].progress();
    const bool keeps_its_turn =
        graph[id].is_registered() && !store::is_failure(known.state) && !known.gives_way;

    graph.update(id, graph[id].row,
                 {.state = state_to_be(graph, id),
                  .priority = known.priority,
                  .gives_way = entry.gives_way && !keeps_its_turn},
                 listed_already);
    if (graph[id].progress().state == store::State::Waiting) {
      graph.link(id);
      ++waiting;
    }
  }
  return waiting;
}

PlannedRun planned_run(const Context& context, scheduler::Graph& graph, NodeId id) {
  PlannedRun run{graph.id_of(id)};

  try {
    run.awaited_paths = awaited_paths(graph, id);
    run.commands = commands_of(context, graph.catalog(), graph[id].run);
  } catch (const el::EvaluationError& error) {
    throw el::EvaluationError(run.id + ": " + error.what());
  }

  for (const scheduler::ProductId need : graph[id].needs) {
    if (graph[need].kind == scheduler::Product::Kind::Awaited && !graph.is_provided(id, need)) {
      run.awaited_products.push_back(graph[need].name);
    }
  }
  for (const plan::Pool& pool : graph.catalog().plan(graph[id].run).pools) {
    if (pool.holds(run.id)) {
      run.pools.push_back(pool.name);
    }
  }
  return run;
}

// The result is the number of runs that have started. Each ends before the next starts, so it finds
// room in its pools.
std::int64_t pretend_to_run(const Context& context, scheduler::Graph& graph,
                            std::vector<NodeId> worklist, const Visit<PlannedRun>& visit) {
  scheduler::Pools pools(graph.catalog().job_table(), nullptr);
  scheduler::WaitingRuns waiting_runs(graph, pools);

  for (std::int64_t started = 0;; ++started) {
    for (const NodeId id : worklist) {
      const scheduler::Node& node = graph[id];
      if (node.progress().state == store::State::Waiting && node.unmet_needs == 0 &&
          !graph.catalog().is_paused(node.run)) {
        waiting_runs.move(id, scheduler::Phase::Ready, {.gives_way = node.progress().gives_way});
      }
    }
    worklist.clear();

    const std::optional<NodeId> next = waiting_runs.ready().next();
    if (!next) {
      return started;
    }

    visit(planned_run(context, graph, *next));
    waiting_runs.move(*next, scheduler::Phase::None);
    graph.update(*next, graph[*next].row, {.state = store::State::Succeeded}, worklist);
  }
}

}  // namespace

std::vector<std::string> commands_of(const Context& context, const scheduler::PlanCatalog& catalog,
                                     const plan::Run& run) {
  const plan::Plan& plan = catalog.plan(run);
  const plan::Batch* batch = catalog.batch(run);
  if (batch == nullptr) {
    return workflow::dry_run_lines(plan, catalog.local(run), context.mounts);
  }

  std::vector<std::string> commands;
  for (process::Script& script : process::scripts_of(plan.expressions, *batch, run.moment)) {
    commands.push_back(std::move(script.text));
  }
  return commands;
}

DryRun dry_run(const Context& context, const Selection& selection, bool is_isolated,
               const Visit<Assumptions>& visit_assumptions, const Visit<PlannedRun>& visit) {
  const LoadedPlan loaded(selection.plan, selection.part);
  const scheduler::PlanVersion& version = loaded.version();
  const scheduler::ChosenRuns choice = choose_runs(loaded.plan(), selection);

  std::unique_ptr<store::Store> store;
  std::optional<store::Transaction> reading;
  if (store::exists(context.store)) {
    store = store::open(context.store, store::Purpose::Read);
    reading.emplace(*store, store::Store::Access::Read);
  }

  // No plan of a store has the id 0.
  const store::PlanId plan =
      (store ? store->find_plan(version.file) : std::nullopt).value_or(store::PlanId());
  scheduler::JobTable job_table = store ? scheduler::JobTable(*store) : scheduler::JobTable();
  scheduler::Deployment(version, plan, scheduler::DeployedBy::Run, choice.jobs, job_table,
                        store.get())
      .begin({choice.first_date});

  scheduler::PlanCatalog catalog(store.get(), std::move(job_table), plan, version.plan);
  scheduler::History history(store.get());
  scheduler::Graph graph(catalog, history, is_isolated);

  std::vector<NodeId> runs = graph.select(choice.runs);
  const std::int64_t waiting = pretend_to_register(
      graph, runs, scheduler::entry_of(version.plan, choice, store::wall_time()));
  visit_assumptions(list_assumptions(graph, graph.assumptions()));

  const std::int64_t started = pretend_to_run(context, graph, std::move(runs), visit);
  return {std::ssize(choice.runs), started, waiting - started,
          started < waiting ? list_waits(graph, scheduler::Timing::Ignored, {}) : Waits()};
}

}  // namespace pwc::operations
