#include "compiler/backend/oozie/unsupported_settings.h"

#include <map>

#include <fmt/core.h>

#include "compiler/backend/common/rules.h"

namespace pwc::backend::oozie {
namespace {

void refuse_pools(const Context& context) {
  const plan::Plan& plan = context.program.plan();
  std::map<std::size_t, plan::JobId> first_jobs;

  for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
    const auto job = static_cast<plan::JobId>(index);
    for (const std::size_t pool : context.jobs[job].run_settings.pools) {
      first_jobs.try_emplace(pool, job);
    }
  }

  for (const auto& [pool, job] : first_jobs) {
    context
        .cannot_express(context.settings.pool_places[pool],
                        fmt::format("the pool `{}`", plan.pools[pool].name))
        .note(context.program.origin(job).job, "this job is in it")
        .help("send its jobs to a YARN queue of their own, and limit that queue's applications");
  }
}

void report_alerts(const Context& context) {
  const project::AlertSettings& alerts = context.settings.alerts;
  constexpr const char* advice = "use `mail`, or listen to the server's JMS messages";

  if (!alerts.command.empty()) {
    context.cannot_express(alerts.command.front().place, "alerts by a command").help(advice);
  }
  if (alerts.webhook) {
    context.cannot_express(alerts.webhook->place, "alerts by a webhook").help(advice);
  }

  if (!alerts.mail.empty()) {
    context.diagnostics
        .report(diagnostics::rules::weaker_in_target, alerts.mail.front().place,
                "Oozie mails only of PBC jobs that fail, and of actions that have a deadline or "
                "an SLA")
        .note("it sends no `will-be-late`, and each late run has a mail of its own");
  }
}

}  // namespace

void report_unsupported_settings(const Context& context) {
  refuse_pools(context);
  report_alerts(context);
}

}  // namespace pwc::backend::oozie
