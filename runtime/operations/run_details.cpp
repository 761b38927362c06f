#include "runtime/operations/run_details.h"

#include <algorithm>
#include <utility>

#include "runtime/el/errors.h"
#include "runtime/operations/dry_run.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/planned_run.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

RunDefinition definition_of_run(const Context& context, const scheduler::PlanCatalog& catalog,
                                const plan::Run& run) {
  const plan::Plan& plan = catalog.plan(run);
  const plan::Job& job = catalog.job(run);

  RunDefinition definition{.file = plan.expressions.strings[job.file],
                           .line = job.line,
                           .due = scheduler::due_time(plan, catalog.local(run)),
                           .is_workflow = catalog.action(run) != nullptr};
  try {
    definition.commands = commands_of(context, catalog, run);
  } catch (const el::EvaluationError& error) {
    definition.problem = error.what();
  }
  return definition;
}

void add_history_of_run(store::Store& store, const store::Record& run, RunDetails& details) {
  for (store::AttemptRecord& attempt : attempts_of(store, run)) {
    details.attempts.push_back({run.id, run.date, std::move(attempt)});
  }

  store.audit_log().for_each(
      time::DateRange{run.date, run.date}, [&](const store::AuditRecord& record) {
        const auto ids = record.runs.find(run.date);

        if (ids != record.runs.end() && std::ranges::count(ids->second, run.id) > 0) {
          details.actions.push_back(
              {run.id, run.date,
               store::AuditRecord{record.time, record.actor, record.action, record.request}});
        }
      });
}

}  // namespace

RunDetails run_details(const Context& context, const RunName& name) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  StatusReader reader(*store, store::wall_time());
  scheduler::PlanCatalog& catalog = reader.catalog();

  std::optional<store::Record> record = look_up_run(*store, name);
  const std::optional<plan::Run> run =
      record ? catalog.run_of(*record) : find_planned_run(*store, catalog, name);

  const bool is_registered = record.has_value();
  if (!is_registered) {
    record = run ? catalog.record(*run) : find_run(*store, name);
  }

  const store::JobRecord& job = *catalog.job_table().job(record->job);
  RunDetails details{.row = run_row(reader, process::JobFiles(context.store), *record),
                     .is_registered = is_registered,
                     .is_ticked = job.is_ticked,
                     .project = catalog.job_table().project(job.project).name};

  if (run) {
    details.definition = definition_of_run(context, catalog, *run);
  }
  add_history_of_run(*store, *record, details);
  return details;
}

}  // namespace pwc::operations
