#include "runtime/operations/alerts.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "runtime/alerts/channels.h"
#include "runtime/alerts/message.h"
#include "runtime/operations/error.h"
#include "runtime/operations/filter.h"
#include "runtime/operations/lookup.h"
#include "runtime/plan/codec/plan_file.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

constexpr std::int64_t latest_alerts_listed = 50;

AlertRow with_deliveries(store::AlertRecord alert, store::Outbox& outbox,
                         const std::vector<store::ProjectRecord>& projects) {
  const auto project = std::ranges::find(projects, alert.project, &store::ProjectRecord::id);
  std::vector<store::DeliveryRecord> deliveries = outbox.deliveries_of(alert.number);

  return {std::move(alert), std::move(deliveries), project != projects.end() ? project->name : ""};
}

// The newest comes first.
std::vector<store::AlertRecord> alerts_to_search(store::Outbox& outbox, const AlertSearch& search,
                                                 std::size_t count) {
  const store::AlertId before{search.before};
  std::vector<store::AlertRecord> alerts;

  if (!search.is_only_undelivered) {
    alerts = outbox.alerts_before(before, static_cast<std::int64_t>(count));
    std::ranges::reverse(alerts);
    return alerts;
  }

  std::set<store::AlertId, std::greater<>> numbers;
  for (const store::DeliveryRecord& delivery : outbox.undelivered()) {
    numbers.insert(delivery.alert);
  }
  for (auto next = numbers.upper_bound(before); next != numbers.end() && alerts.size() < count;
       ++next) {
    if (std::optional<store::AlertRecord> alert = outbox.find_alert(*next)) {
      alerts.push_back(std::move(*alert));
    }
  }
  return alerts;
}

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
      rows.push_back(with_deliveries(std::move(*alert), outbox, projects));
    }
  }
  return rows;
}

std::optional<std::int64_t> search_alerts(const Context& context, const AlertSearch& search,
                                          const Visit<AlertRow>& visit) {
  constexpr std::size_t max_filtered = 2'000;

  const Filter filter(search.filter);
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  const std::vector<store::ProjectRecord> projects = store->projects();
  const std::size_t max_read = search.filter.empty() ? search.limit : max_filtered;
  std::size_t read = 0;
  std::size_t found = 0;

  for (store::AlertRecord& alert : alerts_to_search(store->outbox(), search, max_read + 1)) {
    const bool fits = filter.matches(alert.summary) || filter.matches(alert.text);

    if (read++ == max_read || (fits && found++ == search.limit)) {
      return static_cast<std::int64_t>(alert.number) + 1;
    }
    if (fits) {
      visit(with_deliveries(std::move(alert), store->outbox(), projects));
    }
  }
  return std::nullopt;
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
