#include "runtime/cli/dry_run.h"

#include <fmt/core.h>

#include "runtime/cli/notes.h"
#include "runtime/cli/output.h"
#include "runtime/cli/short_life.h"
#include "runtime/plan/evaluate.h"
#include "runtime/process/scripts.h"
#include "runtime/scheduler/waiting_runs.h"
#include "runtime/workflow/rehearsal.h"

namespace pwc::run_cli {
namespace {

using scheduler::NodeId;

void print_awaited_paths(const scheduler::Graph& graph, NodeId id) {
  const plan::Run& run = graph[id].run;
  const plan::Expressions& expressions = graph.catalog().plan(run).expressions;

  if (const plan::Action* action = graph.catalog().action(run)) {
    for (const plan::Event& input : action->inputs) {
      for (const std::string& uri : plan::render(expressions, input.uris, run.moment)) {
        print_data("  # looks for " + plan::flag_path(expressions, *action, input, uri) + "\n");
      }
    }
  }

  for (const scheduler::ProductId need : graph[id].needs) {
    if (graph[need].kind == scheduler::Product::Kind::Path) {
      print_data("  # looks for " + graph[need].name + "\n");
    }
  }
}

void print_commands(const Options& options, const scheduler::Graph& graph, NodeId id) {
  const plan::Run& run = graph[id].run;
  print_data(graph.id_of(id));
  print_data("\n");
  print_awaited_paths(graph, id);

  const plan::Plan& plan = graph.catalog().plan(run);
  if (const plan::Batch* batch = graph.catalog().batch(run)) {
    for (const process::Script& script :
         process::scripts_of(plan.expressions, *batch, run.moment)) {
      print_data(indented(script.text, "  "));
    }
    return;
  }

  for (const std::string& line :
       workflow::rehearse(plan, graph.catalog().local(run), options.mounts)) {
    print_data(indented(line, "  "));
  }
}

// The state that a run would have once `run` had registered it.
store::State state_to_be(const scheduler::Graph& graph, NodeId id) {
  const scheduler::Node& node = graph[id];
  if (!node.is_registered()) {
    return graph.catalog().first_progress(node.run).state;
  }

  const store::State state = node.progress().state;
  return store::is_failure(state) || state == store::State::Running ? store::State::Waiting : state;
}

}  // namespace

void dry_run(const Options& options, const scheduler::PlanVersion& version,
             const scheduler::ChosenRuns& choice) {
  std::unique_ptr<store::Store> store;
  std::optional<store::Transaction> reading;
  if (store::exists(options.store)) {
    store = store::open(options.store, store::Purpose::Read);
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
  scheduler::Graph graph(catalog, history, options.is_isolated);
  std::vector<NodeId> worklist = graph.select(choice.runs);

  std::int64_t left = 0;
  std::vector<NodeId> listed_already;
  for (const NodeId id : worklist) {
    graph.update(id, graph[id].row,
                 {.state = state_to_be(graph, id), .priority = graph[id].progress().priority},
                 listed_already);
    if (graph[id].progress().state == store::State::Waiting) {
      graph.link(id);
      ++left;
    }
  }
  print_notes(notes_on(graph, graph.assumptions()));

  const std::int64_t waiting = left;
  scheduler::WaitingRuns waiting_runs(graph);
  while (true) {
    for (const NodeId id : std::exchange(worklist, {})) {
      if (graph[id].progress().state == store::State::Waiting && graph[id].unmet_needs == 0) {
        waiting_runs.move(id, scheduler::Phase::Ready);
      }
    }

    const std::optional<NodeId> next = waiting_runs.next_to_start();
    if (!next) {
      break;
    }

    print_commands(options, graph, *next);
    waiting_runs.move(*next, scheduler::Phase::None);
    graph.update(*next, graph[*next].row, {.state = store::State::Succeeded}, worklist);
    --left;
  }

  if (left > 0) {
    print_waits(graph, scheduler::Timing::Ignored, {});
  }
  print_message(fmt::format("{} of {} would start{}", waiting - left,
                            counted(std::ssize(choice.runs), "run"),
                            left == 0 ? "" : fmt::format(", and {} could not", left)));

  // To close the store removes its write-ahead log.
  reading.reset();
  store.reset();
  exit_without_freeing(Exit::Fine);
}

}  // namespace pwc::run_cli
