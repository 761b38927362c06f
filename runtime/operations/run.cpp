#include "runtime/operations/run.h"

#include <utility>

#include <fmt/format.h>

#include "runtime/operations/audit.h"
#include "runtime/operations/loaded_plan.h"
#include "runtime/operations/local_runtime.h"
#include "runtime/operations/run_selection.h"

namespace pwc::operations {

std::string describe_registration(const Selection& selection,
                                  const scheduler::RegistrationOptions& options) {
  std::string text = fmt::to_string(fmt::join(
      terms_of({.dates = selection.dates, .filter = selection.filter, .jobs = selection.jobs}),
      "; "));

  if (options.known == scheduler::RegistrationOptions::Known::Reset) {
    text += "; reset";
  }
  if (options.state) {
    text += fmt::format("; state {}", store::name_of(*options.state));
  }
  if (options.priority) {
    text += fmt::format("; priority {}", *options.priority);
  }
  return text + (options.restarts_downstream ? "; downstream" : "");
}

scheduler::Registration register_runs(const Context& context, const Selection& selection,
                                      const scheduler::RegistrationOptions& options) {
  const LoadedPlan loaded(selection.plan, selection.part);
  const scheduler::ChosenRuns choice = choose_runs(loaded.plan(), selection);

  scheduler::RegistrationOptions audited = options;
  audited.audit =
      begin_audit_record(context, "register", describe_registration(selection, options));

  const auto store = store::open(context.store);
  scheduler::Registration registration =
      scheduler::Registrar(loaded.version(), *store).enter(choice, audited, store::wall_time());
  store->sync();
  return registration;
}

RunResult run(const Context& context, const RunRequest& request, Observer& observer) {
  const LoadedPlan loaded(request.selection.plan, request.selection.part);
  const scheduler::ChosenRuns choice = choose_runs(loaded.plan(), request.selection);

  const auto store = store::open(context.store);
  scheduler::Registration registration =
      scheduler::Registrar(loaded.version(), *store).enter_or_restart(choice, store::wall_time());
  observer.registered(registration);

  const scheduler::Policy policy = on_this_host({.waits = request.waits,
                                                 .poll = request.settings.poll,
                                                 .applies_hooks = request.applies_hooks,
                                                 .is_isolated = request.is_isolated},
                                                context, request.settings);
  process::EventLoop loop;
  SystemClock clock;
  LocalRuntime runtime({context, request.settings.time_limit, policy, loop, clock, *store, observer,
                        registration.project},
                       {&loaded.version(), choice.runs, std::move(registration.job_table)});
  return runtime.drive();
}

}  // namespace pwc::operations
