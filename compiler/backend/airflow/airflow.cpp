#include "compiler/backend/airflow/airflow.h"

#include <utility>

#include <fmt/core.h>

#include "compiler/backend/airflow/dags.h"
#include "compiler/backend/airflow/pools.h"
#include "compiler/backend/airflow/product_keys.h"
#include "compiler/backend/common/rules.h"
#include "embedded/airflow_readme.h"
#include "embedded/airflow_support.h"
#include "runtime/plan/deadlines.h"

namespace pwc::backend::airflow {
namespace {

void warn_of_missing_forecast(const Context& context) {
  const project::AlertSettings& alerts = context.settings.alerts;
  const std::vector<project::WrittenText>& list =
      alerts.mail.empty() ? alerts.command : alerts.mail;

  context.diagnostics
      .report(diagnostics::rules::weaker_in_target,
              list.empty() ? alerts.webhook->place : list.front().place,
              "Airflow makes no forecast, so it sends no `will-be-late`")
      .note("it sends `late` once a deadline has passed");
}

// Nothing waits for a job with no schedule, so the other DAGs are whole without its DAG.
void add_unscheduled_dag(const Context& context, Layout& layout, DagId dag, GeneratedFiles& files) {
  diagnostics::Diagnostics found;
  const Context trial{context.target, context.name,     context.program,
                      context.jobs,   context.settings, found};
  DagFile file(trial, layout, dag);
  std::string code = write_coordinator_dag(file);

  if (!found.has_errors()) {
    files.push_back({file.dag().id + ".dag.py", std::move(code)});
  }

  for (diagnostics::Diagnostic& finding : found.take()) {
    if (finding.severity == diagnostics::Severity::Error) {
      finding.rule = &diagnostics::rules::weaker_in_target;
      finding.severity = finding.rule->severity;
      finding.message += ", so the job gets no DAG";
    }
    context.diagnostics.add(std::move(finding));
  }
}

}  // namespace

GeneratedFiles generate(const Context& context) {
  const plan::Plan& plan = context.program.plan();
  if (!plan.alerts.is_empty() && plan::has_deadlines(plan)) {
    warn_of_missing_forecast(context);
  }

  Layout layout(context);
  GeneratedFiles files{{"README.md", std::string(embedded::airflow_readme)},
                       {"makers.json", product_keys_file(plan.expressions, layout)}};
  if (!plan.pools.empty()) {
    files.push_back({"pools.json", pools_file(context)});
  }

  // With a dot in its name, a DAG file cannot be imported in the place of some other module.
  for (std::size_t index = 0; index < layout.dags.size(); ++index) {
    const auto dag = static_cast<DagId>(index);
    const Task& first = layout.tasks[layout.dags[dag].tasks.front()];
    if (!plan.has_schedule(plan.jobs[first.variants.front()])) {
      add_unscheduled_dag(context, layout, dag, files);
      continue;
    }

    DagFile file(context, layout, dag);
    const auto write = file.dag().days != nullptr ? write_batch_dag : write_coordinator_dag;
    files.push_back({file.dag().id + ".dag.py", write(file)});
  }

  // Airflow would read each module as a DAG file. These lines hold both as globs and as regexes.
  std::string ignored;
  for (const auto& [name, source] : embedded::airflow_support) {
    files.push_back({fmt::format("pwc_airflow/{}", name), std::string(source)});
    ignored += fmt::format("{}\n", name);
  }
  files.push_back({"pwc_airflow/.airflowignore", ignored});
  return files;
}

}  // namespace pwc::backend::airflow
