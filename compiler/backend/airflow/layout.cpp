#include "compiler/backend/airflow/layout.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <tuple>

#include <absl/strings/str_replace.h>

#include "compiler/backend/common/identifiers.h"

namespace pwc::backend::airflow {
namespace {

// Airflow takes 250 characters, and ids become parts of file names.
IdentifierStyle id_style(std::string_view punctuation) {
  return {.max_length = 120,
          .punctuation = punctuation,
          .takes_any_script = true,
          .numbers_repeats = true};
}

// The settings compared are fixed for a task in Airflow, or are not worth choosing by the day.
bool has_same_settings(const Context& context, plan::JobId one, plan::JobId other) {
  const plan::Plan& plan = context.program.plan();
  const auto settings = [&](plan::JobId job) {
    const auto& batch = std::get<plan::Batch>(plan.jobs[job].work);
    const plan::Daily& daily = daily_of(plan, job);
    return std::tie(daily.time_of_day, daily.period, batch.priority, batch.state, batch.start_after,
                    batch.exec_node, batch.exec_host, batch.hooks, context.jobs[job].run_settings);
  };
  return settings(one) == settings(other);
}

class LayoutBuilder {
 public:
  LayoutBuilder(const Context& context, Layout& layout)
      : context_(context), plan_(context.program.plan()), layout_(layout) {}

  void build();

 private:
  struct SourceFile {
    time::DaySet days;
    bool is_due_early = false;
  };

  void survey_files();
  plan::Bounds due_of(plan::JobId job) const;
  DagId add_dag(const std::string& label, std::int64_t lag);
  DagId dag_of_file(plan::StringId path);
  TaskId add_task(Task task);
  TaskId place_batch(plan::JobId job);
  void name_tasks(Dag& dag);

  // A cron line has no seconds.
  std::int64_t usual_lag() const { return plan_.lag - plan_.lag % time::seconds_per_minute; }

  const Context& context_;
  const plan::Plan& plan_;
  Layout& layout_;

  std::map<plan::StringId, SourceFile> files_;
  std::map<std::pair<std::string, std::string>, DagId> folder_dags_;
  std::map<std::pair<DagId, plan::StringId>, std::vector<TaskId>> tasks_by_name_;
  std::vector<std::string> dag_labels_;
};

void LayoutBuilder::build() {
  survey_files();

  for (std::size_t index = 0; index < plan_.jobs.size(); ++index) {
    const auto job = static_cast<plan::JobId>(index);
    if (std::holds_alternative<plan::Batch>(plan_.jobs[job].work)) {
      layout_.task_of.add(place_batch(job));
    } else {
      const DagId dag = add_dag("." + plan_.expressions.strings[plan_.jobs[job].name], 0);
      layout_.task_of.add(add_task({.id = "end", .dag = dag, .variants = {job}}));
    }
  }

  const std::vector<std::string> ids = distinct_identifiers(dag_labels_, id_style("-."));
  for (std::size_t index = 0; index < ids.size(); ++index) {
    Dag& dag = layout_.dags[static_cast<DagId>(index)];
    dag.id = ids[index];
    if (dag.days != nullptr) {
      name_tasks(dag);
    }
  }
}

void LayoutBuilder::survey_files() {
  for (std::size_t index = 0; index < plan_.jobs.size(); ++index) {
    const auto job = static_cast<plan::JobId>(index);
    if (std::holds_alternative<plan::Batch>(plan_.jobs[job].work)) {
      SourceFile& file = files_[plan_.jobs[job].file];
      file.days |= daily_of(plan_, job).days;
      file.is_due_early = file.is_due_early || due_of(job).low < usual_lag();
    }
  }
}

plan::Bounds LayoutBuilder::due_of(plan::JobId job) const {
  const std::vector<lower::Delay>& delays = context_.jobs.timing_of(job).delays;
  if (delays.empty()) {
    return {INT64_MAX, INT64_MIN};
  }
  return {delays.front().seconds, delays.back().seconds};
}

DagId LayoutBuilder::add_dag(const std::string& label, std::int64_t lag) {
  dag_labels_.push_back(context_.name + label);
  return layout_.dags.add({.lag = lag});
}

// A file that is due before the others has a DAG that starts with the day.
DagId LayoutBuilder::dag_of_file(plan::StringId path) {
  const SourceFile& file = files_.at(path);
  const std::string folder = std::filesystem::path(plan_.expressions.strings[path]).parent_path();

  std::string suffix = calendar_label(layout_.calendars.cover(layout_.calendars.intern(file.days)));
  suffix = (suffix.empty() ? "" : "." + suffix) + (file.is_due_early ? ".intraday" : "");

  const auto [entry, is_new] = folder_dags_.try_emplace({folder, suffix});
  if (is_new) {
    const std::string label = absl::StrReplaceAll(folder, {{".", "_"}, {"/", "."}});
    const std::int64_t lag = file.is_due_early ? 0 : usual_lag();
    entry->second = add_dag((label.empty() ? "" : "." + label) + suffix, lag);
  }

  Dag& dag = layout_.dags[entry->second];
  time::DaySet days = is_new ? time::DaySet() : *dag.days;
  dag.days = layout_.calendars.intern(days |= file.days);
  return entry->second;
}

TaskId LayoutBuilder::add_task(Task task) {
  Dag& dag = layout_.dags[task.dag];
  dag.tasks.push_back(layout_.tasks.add(std::move(task)));
  return dag.tasks.back();
}

TaskId LayoutBuilder::place_batch(plan::JobId job) {
  const DagId dag = dag_of_file(plan_.jobs[job].file);
  const time::DaySet& days = daily_of(plan_, job).days;
  const plan::Bounds due = due_of(job);
  std::vector<TaskId>& same_name = tasks_by_name_[{dag, plan_.jobs[job].name}];

  for (const TaskId id : same_name) {
    Task& task = layout_.tasks[id];
    time::DaySet both = *task.days;
    both |= days;

    if (both.size() == task.days->size() + days.size() &&
        has_same_settings(context_, task.variants.front(), job)) {
      task.variants.push_back(job);
      task.days = layout_.calendars.intern(both);
      task.due = {std::min(task.due.low, due.low), std::max(task.due.high, due.high)};
      return id;
    }
  }

  same_name.push_back(add_task(
      {.dag = dag, .variants = {job}, .days = layout_.calendars.intern(days), .due = due}));
  return same_name.back();
}

// Task ids have no dots, which leaves `ID.wait` free for a job's sensor.
void LayoutBuilder::name_tasks(Dag& dag) {
  std::vector<std::string> labels;
  for (const TaskId task : dag.tasks) {
    const plan::Job& job = plan_.jobs[layout_.tasks[task].variants.front()];
    labels.push_back(absl::StrReplaceAll(plan_.expressions.strings[job.name],
                                         {{"_{date}", ""}, {"{", ""}, {"}", ""}}));
  }

  const std::vector<std::string> ids = distinct_identifiers(std::move(labels), id_style("-"));
  for (std::size_t index = 0; index < ids.size(); ++index) {
    layout_.tasks[dag.tasks[index]].id = ids[index];
  }
}

}  // namespace

Layout::Layout(const Context& context)
    : name(make_identifier(context.name, id_style("-."))),
      waits(lower::lower_waits(context.program)) {
  LayoutBuilder(context, *this).build();
  task_waits = lower::waits_among_tasks(context.program.plan(), waits, task_of);
}

const plan::Daily& daily_of(const plan::Plan& plan, plan::JobId job) {
  return std::get<plan::Daily>(plan.schedules[plan.jobs[job].schedule]);
}

}  // namespace pwc::backend::airflow
