// `simulate`: whether the runs of some dates would start, and in what order.

#include <algorithm>

#include <fmt/core.h>

#include "runtime/cli/chosen_runs.h"
#include "runtime/cli/commands.h"
#include "runtime/cli/loaded_plan.h"
#include "runtime/cli/output.h"
#include "runtime/process/json.h"
#include "runtime/scheduler/reasons.h"
#include "runtime/scheduler/simulation.h"
#include "runtime/store/memory_store.h"

namespace pwc::run_cli {
namespace {

// For a run that waits for another, the first that it waits for.
std::string simulated_note(const scheduler::Graph& graph, scheduler::NodeId id) {
  const scheduler::Node& node = graph[id];

  for (const scheduler::ProductId need : node.needs) {
    if (node.progress().state == store::State::Waiting && !graph[need].is_met()) {
      return scheduler::reasons_for_lack(graph, need).front().text;
    }
  }
  return node.progress().note;
}

// In the order in which they start, and then those that do not.
std::vector<store::Record> simulated_records(const scheduler::Graph& graph) {
  std::vector<store::Record> records;

  for (std::size_t index = 0; index < graph.size(); ++index) {
    if (const auto id = static_cast<scheduler::NodeId>(index); graph[id].is_selected) {
      records.push_back(graph.record(id));
      records.back().progress.note = simulated_note(graph, id);
    }
  }

  std::ranges::stable_sort(records, {}, [](const store::Record& record) {
    return record.progress.started.value_or(store::Time::max());
  });
  return records;
}

void print_simulated_rows(const std::vector<store::Record>& records) {
  for (const store::Record& record : records) {
    print_data(process::json_object({{"id", record.id},
                                     {"state", std::string(store::name_of(record.progress.state))},
                                     {"job", record.job},
                                     {"date", time::format_date(record.date)},
                                     {"started", json_time(record.progress.started)},
                                     {"finished", json_time(record.progress.finished)},
                                     {"note", json_text(record.progress.note)}}));
    print_data("\n");
  }
}

void print_simulated_list(const std::vector<store::Record>& records) {
  std::size_t id_width = 0;
  for (const store::Record& record : records) {
    id_width = std::max(id_width, record.id.size());
  }

  for (const store::Record& record : records) {
    std::string line = fmt::format("{:<{}}  {:<9}  {}", record.id, id_width,
                                   store::name_of(record.progress.state), record.progress.note);
    line.erase(line.find_last_not_of(' ') + 1);
    print_data(line + "\n");
  }
}

}  // namespace

Exit simulate(const Options& options) {
  const LoadedPlan loaded(options);
  const scheduler::ChosenRuns choice = choose_runs(options, loaded.plan());
  if (choice.runs.empty()) {
    return Exit::Fine;
  }

  const auto store = store::open_in_memory();
  scheduler::Registrar(loaded.version(), *store).enter_or_restart(choice);

  // As a backfill does, it begins once the dates are over. `latest` counts back from then.
  const time::Day last = options.dates.value_or(time::DateRange()).last;
  const time::Instant start = loaded.plan().zone.to_instant((last + 1) * time::seconds_per_day);
  scheduler::Simulation simulation(*store, loaded.version(), choice.runs, options.slots,
                                   store::to_time(start));
  simulation.play();

  if (options.format == "jsonl") {
    print_simulated_rows(simulated_records(simulation.graph()));
  } else {
    print_simulated_list(simulated_records(simulation.graph()));
  }

  const scheduler::Tally& tally = simulation.tally();
  const std::int64_t stalled = tally.total() - tally[store::State::Succeeded];
  print_message(stalled == 0 ? fmt::format("every run would start; {}", format_tally(tally))
                             : fmt::format("{} would never start; {}", counted(stalled, "run"),
                                           format_tally(tally)));
  return stalled == 0 ? Exit::Fine : Exit::NotSucceeded;
}

}  // namespace pwc::run_cli
