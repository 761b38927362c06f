#include "runtime/operations/queued_trials.h"

#include <algorithm>
#include <set>
#include <utility>

#include "runtime/alerts/message.h"
#include "runtime/operations/audit.h"
#include "runtime/operations/error.h"
#include "runtime/operations/lookup.h"

namespace pwc::operations {
namespace {

std::vector<alerts::Project> projects_with_channels(store::Store& store,
                                                    const std::string& choice) {
  const store::Transaction reading(store, store::Store::Access::Read);
  scheduler::PlanCatalog catalog(store);
  std::vector<alerts::Project> projects;

  for (const store::ProjectRecord& record : chosen_projects(store, choice)) {
    for (alerts::Project& project : alerts::projects_in(catalog, record.id)) {
      if (!project.channels.empty()) {
        projects.push_back(std::move(project));
      }
    }
  }

  if (projects.empty()) {
    throw Error(Error::Kind::NoChannel, "there is no channel to try");
  }
  return projects;
}

std::set<store::ProjectId> projects_with_pending_trials(store::Outbox& outbox) {
  std::set<store::ProjectId> projects;

  for (const store::DeliveryRecord& delivery : outbox.undelivered()) {
    const std::optional<store::AlertRecord> alert = outbox.find_alert(delivery.alert);
    if (alert && alert->kind == store::EventKind::Trial) {
      projects.insert(delivery.project);
    }
  }
  return projects;
}

void queue_trial(store::Outbox& outbox, const alerts::Project& project,
                 const store::AuditRecord& audit) {
  const store::AlertId number = outbox.add_alert(alerts::compose_trial(
      project, audit.time, describe(audit.actor) + " asked for it in pwc-console"));

  for (const store::Channel channel : project.channels) {
    outbox.put_delivery(
        {.alert = number, .channel = channel, .project = project.id, .time = audit.time});
  }
}

}  // namespace

QueuedTrials queue_trial_alerts(const Context& context, const TrialRequest& request) {
  using Access = store::Store::Access;

  const auto store = open_for_change(context, request.is_dry_run);
  QueuedTrials result{projects_with_channels(*store, request.project)};
  store::AuditRecord audit = begin_audit_record(context, "test-alerts", "");

  store::Transaction transaction(*store, request.is_dry_run ? Access::Read : Access::Write);
  store::Outbox& outbox = store->outbox();

  std::vector<store::ProjectId> ids;
  for (const alerts::Project& project : result.projects) {
    ids.push_back(project.id);
  }
  result.runners = runners_of(*store, ids);

  const std::set<store::ProjectId> pending = projects_with_pending_trials(outbox);
  result.pending = std::erase_if(
      result.projects, [&](const alerts::Project& one) { return pending.contains(one.id); });

  // A trial may be delivered before its request is repeated.
  Effect effect(audit);
  for (const store::AlertRecord& alert : outbox.latest_alerts(1)) {
    effect.add(static_cast<std::int64_t>(alert.number));
  }
  for (const alerts::Project& project : result.projects) {
    effect.add(audit.names.emplace_back(project_word(project.id, project.name)));
  }
  result.digest = effect.confirm(request.shown);

  if (!request.is_dry_run) {
    for (const alerts::Project& project : result.projects) {
      queue_trial(outbox, project, audit);
    }
    store->audit_log().add(audit);
    transaction.commit();
    store->sync();
  }
  return result;
}

}  // namespace pwc::operations
