// The DAG of some PBC files has a task for each job, a sensor before it if need be, the edges, and
// the tasks that watch deadlines.

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "compiler/backend/airflow/dags.h"
#include "compiler/backend/airflow/expressions.h"
#include "compiler/backend/airflow/job_settings.h"
#include "compiler/backend/airflow/needs.h"
#include "compiler/backend/airflow/pools.h"
#include "compiler/backend/airflow/schedules.h"
#include "compiler/backend/common/fixed_settings.h"
#include "compiler/backend/common/identifiers.h"

namespace pwc::backend::airflow {
namespace {

// A blocked date keeps its DAG run open, and must not soon hold back the later dates.
constexpr int max_open_dates = 64;

class BatchDagWriter {
 public:
  explicit BatchDagWriter(DagFile& file)
      : file_(file), plan_(file.plan()), tasks_(file.layout().tasks) {}

  std::string write();

 private:
  std::string task_code(TaskId id);
  std::string job_code(const Task& task, Codes arguments);
  Codes wait_arguments(const Task& task, const TaskNeeds& needs);
  std::string deadlines_code();
  std::string due_code(const Task& task);
  std::string commands_code(plan::JobId job);
  std::string edges_code(TaskId task, const std::set<TaskId>& upstream);
  void refuse_cycles();

  // The result is a function of the run, giving what `code_of` gives for the variant of that day.
  template <class CodeOf>
  std::string by_variant(const Task& task, CodeOf code_of);

  std::string variable_of(TaskId task) const { return variables_.at("job_" + tasks_[task].id); }

  DagFile& file_;
  const plan::Plan& plan_;
  const support::Store<TaskId, Task>& tasks_;

  std::map<std::string, std::string> variables_;
  std::map<TaskId, std::set<TaskId>> upstream_;
  std::string edge_lines_;
};

std::string BatchDagWriter::write() {
  const Codes arguments{fmt::format("max_active_runs={}", max_open_dates), trigger_code(file_)};

  std::vector<std::string> names;
  for (const TaskId task : file_.dag().tasks) {
    names.push_back("job_" + tasks_[task].id);
  }
  variables_ = make_identifiers(std::move(names), {.max_length = 128, .punctuation = ""});

  std::string body;
  for (const TaskId task : file_.dag().tasks) {
    body += (body.empty() ? "" : "\n") + task_code(task);
  }

  refuse_cycles();
  for (const std::string& lines : {edge_lines_, deadlines_code()}) {
    body += (lines.empty() ? "" : "\n") + lines;
  }
  return file_.finish(arguments, body);
}

std::string BatchDagWriter::task_code(TaskId id) {
  const Task& task = tasks_[id];
  const plan::Batch::State state = file_.context().jobs[task.variants.front()].state;
  file_.begin_job(task.variants.front());

  std::string code;
  for (const plan::JobId job : task.variants) {
    const std::string line = comment(file_.context().source_line(job));
    code += code.find(line) == std::string::npos ? line : "";
  }

  if (state == plan::Batch::State::Skip) {
    return fmt::format("{}{} = {}(task_id={})  # `skip`\n", code, variable_of(id),
                       file_.use("EmptyOperator", "airflow.providers.standard.operators.empty"),
                       string_literal(task.id));
  }

  const auto arguments_of = [&](const std::string& suffix) {
    Codes arguments{"task_id=" + string_literal(task.id + suffix),
                    "schedule=" + schedule_code(file_, id, task.days)};
    append_all(arguments, placement_arguments(file_, task.variants.front()));
    return arguments;
  };
  code += fmt::format("{} = {}\n", variable_of(id), job_code(task, arguments_of("")));

  const TaskNeeds needs = needs_of(file_, id);
  edge_lines_ += edges_code(id, needs.upstream);
  upstream_[id] = needs.upstream;

  if (const Codes waits = wait_arguments(task, needs); !waits.empty()) {
    Codes arguments = arguments_of(".wait");
    append_all(arguments, waits);
    code += fmt::format("{} << {}\n", variable_of(id), file_.call("Wait", arguments));
  }
  if (state == plan::Batch::State::Suspend) {
    code += fmt::format("{} << {}\n", variable_of(id), file_.call("Hold", arguments_of(".hold")));
  }
  return code;
}

std::string BatchDagWriter::job_code(const Task& task, Codes arguments) {
  arguments.push_back("job_id=" + by_variant(task, [&](plan::JobId job) {
                        return text_code(file_, plan_.jobs[job].id);
                      }));
  arguments.push_back("commands=" +
                      by_variant(task, [&](plan::JobId job) { return commands_code(job); }));

  const lower::RunSettings& settings = fixed_run_settings(task.variants.front(), file_.context());
  if (settings.time_limit > 0) {
    arguments.push_back("execution_timeout=" + file_.duration(settings.time_limit));
  }
  append_all(arguments, pool_arguments(file_, task.variants.front()));
  append_all(arguments, hook_arguments(file_, task.variants.front()));
  return file_.call("Job", arguments);
}

// A job that has none of these needs no sensor.
Codes BatchDagWriter::wait_arguments(const Task& task, const TaskNeeds& needs) {
  Codes arguments;
  if (task.due.high > file_.dag().lag) {
    arguments.push_back("until=" + of_run(due_code(task)));
  }
  if (!needs.sensed.empty()) {
    arguments.push_back("needs=" + list_of(needs.sensed));
  }

  const std::int64_t limit = file_.context().jobs[task.variants.front()].run_settings.wait_limit;
  if (limit == 0 || (needs.sensed.empty() && needs.upstream.empty())) {
    return arguments;
  }
  arguments.push_back("limit=" + file_.duration(limit));

  Codes edges;
  for (const TaskId other : needs.upstream) {
    edges.push_back(string_literal(tasks_[other].id));
  }
  if (!edges.empty()) {
    arguments.push_back("edges=" + list_of(edges));
  }
  return arguments;
}

// Each look of a sensor is a process, so the jobs that share a deadline share its task.
std::string BatchDagWriter::deadlines_code() {
  std::map<std::pair<std::string, Codes>, Codes> jobs_by_deadline;

  for (const TaskId id : file_.dag().tasks) {
    const Task& task = tasks_[id];
    const std::int64_t within = file_.context().jobs[task.variants.front()].run_settings.deadline;
    if (within == 0) {
      continue;
    }

    // Airflow keeps history by the id, so that depends on no other deadline.
    std::string name = "deadline." + time::format_seconds(within);
    if (task.due.high > file_.dag().lag) {
      name += ".due_" + time::format_seconds(task.due.high);
    }

    const Codes arguments{"schedule=" + schedule_code(file_, id, file_.dag().days),
                          "due=" + of_run(due_code(task)), "within=" + file_.duration(within)};
    jobs_by_deadline[{name, arguments}].push_back(variable_of(id));
  }

  std::vector<std::string> names;
  names.reserve(jobs_by_deadline.size());
  for (const auto& [deadline, jobs] : jobs_by_deadline) {
    names.push_back(deadline.first);
  }
  const std::vector<std::string> ids = distinct_identifiers(names, {.punctuation = "."});

  std::string code;
  auto id = ids.begin();
  for (const auto& [deadline, jobs] : jobs_by_deadline) {
    Codes arguments{"task_id=" + string_literal(*id++)};
    append_all(arguments, deadline.second);
    arguments.push_back("jobs=" + list_of(jobs));
    code += file_.call("Deadline", arguments) + "\n";
  }
  return code;
}

std::string BatchDagWriter::due_code(const Task& task) {
  const std::optional<plan::NumberId> start =
      file_.context().jobs.timing_of(task.variants.front()).start_after;
  if (start && task.due.low != task.due.high) {
    const std::string wall = number_code(file_, *start);
    return fmt::format("{}.to_instant({})", file_.zone(plan_.zone), wall);
  }

  const std::int64_t days = time::floor_divide(task.due.high, time::seconds_per_day);
  const std::string time =
      time::format_wall_time(time::floor_modulo(task.due.high, time::seconds_per_day)).substr(11);
  return fmt::format("{}.at(run.day{}, \"{}\")", file_.zone(plan_.zone),
                     days == 0 ? "" : fmt::format(" + {}", days), time);
}

std::string BatchDagWriter::commands_code(plan::JobId job) {
  Codes commands;

  for (const lower::Step& step : file_.context().jobs[job].steps) {
    Codes of_step = item_codes(file_, step.commands);
    if (step.name && !of_step.empty()) {
      of_step.front().insert(0, comment(*step.name));
    }
    append_all(commands, of_step);
  }
  return list_of(commands);
}

template <class CodeOf>
std::string BatchDagWriter::by_variant(const Task& task, CodeOf code_of) {
  Codes functions;
  for (const plan::JobId job : task.variants) {
    functions.push_back(of_run(code_of(job)));
  }
  if (std::ranges::count(functions, functions.front()) == std::ssize(functions)) {
    return functions.front();
  }

  for (std::size_t index = 0; index < functions.size(); ++index) {
    const time::DaySet& days = daily_of(plan_, task.variants[index]).days;
    functions[index] =
        bracketed("(", {file_.days(file_.layout().calendars.intern(days)), functions[index]}, ")");
  }
  return file_.call("by_day", functions);
}

std::string BatchDagWriter::edges_code(TaskId task, const std::set<TaskId>& upstream) {
  Codes variables;
  for (const TaskId other : upstream) {
    variables.push_back(variable_of(other));
  }

  if (variables.empty()) {
    return "";
  }
  return fmt::format("{} >> {}\n", variables.size() == 1 ? variables.front() : list_of(variables),
                     variable_of(task));
}

// The checks find cycles first, unless they are turned off.
void BatchDagWriter::refuse_cycles() {
  for (const TaskId first : lower::cycles_among(upstream_)) {
    file_.begin_job(tasks_[first].variants.front());
    file_.cannot_express("a job that waits for itself");
  }
}

}  // namespace

std::string write_batch_dag(DagFile& file) {
  return BatchDagWriter(file).write();
}

}  // namespace pwc::backend::airflow
