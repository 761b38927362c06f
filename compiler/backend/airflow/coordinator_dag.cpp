// A coordinator's DAG holds its inputs, its controls and its workflow.

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "compiler/backend/airflow/dags.h"
#include "compiler/backend/airflow/deadlines.h"
#include "compiler/backend/airflow/expressions.h"
#include "compiler/backend/airflow/needs.h"
#include "compiler/backend/airflow/pools.h"
#include "compiler/backend/airflow/rules.h"
#include "compiler/backend/airflow/schedules.h"
#include "compiler/backend/common/fixed_settings.h"
#include "runtime/plan/execution_names.h"
#include "runtime/plan/shape.h"
#include "runtime/support/uri.h"

namespace pwc::backend::airflow {
namespace {

using Execution = plan::Controls::Execution;

std::string name_literal(DagFile& file, plan::StringId name) {
  return string_literal(file.plan().expressions.strings[name]);
}

std::string search_code(DagFile& file, const plan::Search& search) {
  const time::Recurrence& instances = file.plan().expressions.recurrences[search.instances];
  Codes arguments{
      recurrence_code(file, instances), "uri=lambda run, item: " + text_code(file, search.uri),
      "taken=" +
          of_run(bracketed(
              "(", {number_code(file, search.nearest), number_code(file, search.farthest)}, ")"))};

  if (search.direction == plan::Search::Direction::Future) {
    arguments.push_back("limit=" + of_run(number_code(file, search.limit)));
  }
  return file.call("Search", arguments);
}

bool relies_on_name_node(const plan::Expressions& expressions, const plan::Action& action,
                         const plan::Event& input) {
  const auto is_moved = [&](plan::TextId uri) {
    const std::string_view start = plan::start_of(expressions, uri);
    return support::on_name_node(start, action.name_node) != start;
  };
  return std::ranges::any_of(input.uris, is_moved, &plan::Entry::text) ||
         std::ranges::any_of(input.searches, is_moved, &plan::Search::uri);
}

std::string input_code(DagFile& file, const plan::Action& action, const plan::Event& input) {
  Codes arguments{name_literal(file, input.name), of_run(list_of(item_codes(file, input.uris))),
                  "done_flag=" + name_literal(file, input.done_flag)};

  Codes searches;
  for (const plan::Search& search : input.searches) {
    searches.push_back(search_code(file, search));
  }
  if (!searches.empty()) {
    arguments.push_back("searches=" + list_of(searches));
  }
  if (relies_on_name_node(file.plan().expressions, action, input)) {
    arguments.push_back("name_node=" + string_literal(action.name_node));
  }
  return file.call("Input", arguments);
}

std::string condition_code(DagFile& file, const plan::Action& action, std::uint32_t index) {
  constexpr std::array kinds{"Inputs", "AllOf", "AnyOf"};
  const plan::Condition& condition = action.logic[index];
  const bool is_leaf = condition.kind == plan::Condition::Kind::Inputs;

  Codes operands;
  for (const std::uint32_t operand : condition.operands) {
    operands.push_back(is_leaf ? name_literal(file, action.inputs[operand].name)
                               : condition_code(file, action, operand));
  }

  Codes arguments{list_of(operands)};
  if (!file.plan().expressions.strings[condition.name].empty()) {
    arguments.push_back("name=" + name_literal(file, condition.name));
  }
  if (is_leaf && condition.minimum >= 0) {
    arguments.push_back(fmt::format("minimum={}, wait={}", condition.minimum, condition.wait));
  }
  return file.call(kinds.at(support::index_of(condition.kind)), arguments);
}

// Only outputs with a done-flag are listed, since a run that is cleared takes the flag away.
Codes output_arguments(DagFile& file, const plan::Action& action) {
  Codes outputs;
  for (const plan::Event& output : action.outputs) {
    if (!output.is_kept && !file.plan().expressions.strings[output.done_flag].empty()) {
      outputs.push_back(file.call("Output", {of_run(list_of(item_codes(file, output.uris))),
                                             "done_flag=" + name_literal(file, output.done_flag)}));
    }
  }

  if (outputs.empty()) {
    return {};
  }
  return {"outputs=" + list_of(outputs), "name_node=" + string_literal(action.name_node)};
}

Codes control_arguments(DagFile& file, const plan::Action& action, std::int64_t wait_limit) {
  // The limit is a hundred years, which is how long the sensors wait anyway.
  constexpr std::int64_t max_timeout = 52'560'000;

  const plan::Controls controls = lower::with_wait_limit(action.controls, wait_limit);
  Codes arguments;

  if (action.kick_off) {
    arguments.push_back("kick_off=" + string_literal(time::format_instant(*action.kick_off)));
  }
  if (controls.timeout >= 0 && controls.timeout < max_timeout) {
    arguments.push_back(fmt::format("timeout={}", controls.timeout));
  }
  if (controls.concurrency >= 0) {
    arguments.push_back(fmt::format("concurrency={}", controls.concurrency));
  }
  if (controls.execution != Execution::Fifo) {
    arguments.push_back(
        fmt::format("execution={}.{}", file.use("Execution"), plan::name_of(controls.execution)));
  }
  return arguments;
}

// The active runs are those that may wait as well as those that may run.
std::int64_t max_active_runs(const plan::Controls& controls) {
  constexpr std::int64_t most = 500;
  const auto bounded = [&](std::int64_t count) { return count < 1 || count > most ? most : count; };
  return bounded(controls.throttle) + bounded(controls.concurrency);
}

void warn_of_catch_up(DagFile& file, plan::JobId job) {
  const plan::Plan& plan = file.plan();
  const time::Recurrence& recurrence =
      std::get<plan::Periodic>(plan.schedules[plan.jobs[job].schedule]).recurrence;

  file.context()
      .diagnostics
      .report(
          diagnostics::rules::catches_up_from_start, file.context().program.origin(job).schedule,
          fmt::format("no cron line says every {} minutes, so Airflow runs every action since {}",
                      recurrence.count, time::format_instant(recurrence.origin)))
      .help("use a frequency that divides an hour or a day")
      .help(
          "or set PWC_SINCE in Airflow's environment to the first date that it should run, and "
          "silence this finding");
}

}  // namespace

std::string write_coordinator_dag(DagFile& file) {
  const TaskId id = file.dag().tasks.front();
  const Task& task = file.layout().tasks[id];
  const plan::Job& job = file.plan().jobs[task.variants.front()];
  const auto& action = std::get<plan::Action>(job.work);

  file.begin_job(task.variants.front());
  if (counts_from_start(file.plan().schedules[job.schedule])) {
    warn_of_catch_up(file, task.variants.front());
  }

  Codes arguments{"name=" + name_literal(file, job.name),
                  "schedule=" + schedule_code(file, id, nullptr)};
  const lower::RunSettings& settings = fixed_run_settings(task.variants.front(), file.context());
  append_all(arguments, control_arguments(file, action, settings.wait_limit));
  if (settings.time_limit > 0) {
    arguments.push_back("time_limit=" + file.duration(settings.time_limit));
  }
  append_all(arguments, pool_arguments(file, task.variants.front()));
  if (const Codes terms = deadline_terms(file, task.variants.front()); !terms.empty()) {
    arguments.push_back("deadlines=" + list_of(terms));
  }

  Codes inputs;
  for (const plan::Event& input : action.inputs) {
    inputs.push_back(input_code(file, action, input));
  }
  if (!inputs.empty()) {
    arguments.push_back("inputs=" + list_of(inputs));
  }
  if (!action.logic.empty()) {
    arguments.push_back("logic=" + condition_code(file, action, 0));
  }
  if (const Codes sensed = needs_of(file, id).sensed; !sensed.empty()) {
    arguments.push_back("needs=" + list_of(sensed));
  }
  append_all(arguments, output_arguments(file, action));
  arguments.push_back("workflow=" + workflow_code(file, action));

  const std::string body = comment(file.context().source_line(task.variants.front())) +
                           file.call("Coordinator", arguments) + ".add_tasks()\n";
  return file.finish(
      {fmt::format("max_active_runs={}", max_active_runs(action.controls)), trigger_code(file)},
      body);
}

}  // namespace pwc::backend::airflow
