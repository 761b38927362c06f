#include "runtime/operations/alerts.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "runtime/alerts/channels.h"
#include "runtime/alerts/message.h"
#include "runtime/operations/error.h"
#include "runtime/operations/lookup.h"
#include "runtime/plan/codec/plan_file.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

constexpr std::int64_t latest_alerts_listed = 50;

std::vector<alerts::Project> projects_to_try(const Context& context,
                                             const std::filesystem::path& plan) {
  if (!plan.empty()) {
    return {alerts::project_of(std::make_shared<const plan::Plan>(plan::read_plan(plan)))};
  }

  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);
  scheduler::PlanCatalog catalog(*store);
  return alerts::projects_in(catalog);
}

}  // namespace

bool AlertRow::is_delivered() const {
  return std::ranges::all_of(deliveries, &store::DeliveryRecord::is_delivered);
}

std::vector<AlertRow> list_alerts(const Context& context) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);
  store::Outbox& outbox = store->outbox();

  std::map<store::AlertId, std::optional<store::AlertRecord>> chosen;
  for (store::AlertRecord& alert : outbox.latest_alerts(latest_alerts_listed)) {
    chosen.emplace(alert.number, std::move(alert));
  }
  for (const store::DeliveryRecord& delivery : outbox.undelivered()) {
    if (!chosen.contains(delivery.alert)) {
      chosen.emplace(delivery.alert, outbox.find_alert(delivery.alert));
    }
  }

  const std::vector<store::ProjectRecord> projects = store->projects();
  std::vector<AlertRow> rows;

  for (auto& [number, alert] : chosen) {
    if (alert) {
      const auto project = std::ranges::find(projects, alert->project, &store::ProjectRecord::id);
      rows.push_back({std::move(*alert), outbox.deliveries_of(number),
                      project != projects.end() ? project->name : ""});
    }
  }
  return rows;
}

std::vector<Trial> send_trial_alerts(const Context& context, const std::filesystem::path& plan) {
  const std::vector<alerts::Project> projects = projects_to_try(context, plan);

  process::EventLoop loop;
  loop.on_interrupt([] { throw Error(Error::Kind::Interrupted, "interrupted"); });
  process::Sender sender(loop, alerts::delivery_time_limit);
  std::vector<Trial> trials;

  for (const alerts::Project& project : projects) {
    const store::AlertRecord alert =
        alerts::compose_trial(project, store::wall_time(), "Somebody ran `pwc-run alerts --test`");

    for (const store::Channel channel : project.channels) {
      const auto on_end = [&trials, index = trials.size()](const std::string& problem) {
        trials[index].problem = problem;
      };
      trials.push_back({project.name, channel});
      alerts::send(sender, project, alert, channel, on_end);
    }
  }

  while (sender.is_busy()) {
    loop.wait(std::chrono::seconds(1));
  }
  return trials;
}

}  // namespace pwc::operations
