#include "runtime/alerts/monitor.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_set.h>

#include "runtime/forecast/warning.h"

namespace pwc::alerts {
namespace {

using Watches = std::vector<store::WatchRecord>;

const store::WatchRecord* watch_of(const Watches& watches, store::ProjectId project) {
  const auto found = std::ranges::find(watches, project, &store::WatchRecord::project);
  return found == watches.end() ? nullptr : &*found;
}

// No store has its edition, so the first search reads all that is unfinished.
store::WatchRecord first_watch(store::Store& store, store::ProjectId project, Time now) {
  return {.project = project, .revision = store.last_revision(), .edition = -1, .searched = now};
}

void write_update(store::Outbox& outbox, const Update& update) {
  const Project& project = update.project;

  if (std::optional<store::WatchRecord> watch = update.watch) {
    ++watch->turn;
    outbox.put_watch(*watch);
  }

  absl::flat_hash_set<std::int64_t> told;
  for (const store::EventRecord& event : update.told) {
    told.insert(event.hash);
  }

  std::vector<store::EventRecord> held = update.found;
  std::erase_if(held, [&](const store::EventRecord& event) { return told.contains(event.hash); });
  outbox.put_events(project.id, held, /*is_told=*/false);
  outbox.put_events(project.id, update.told, /*is_told=*/true);

  for (const store::AlertRecord& alert : update.alerts) {
    const store::AlertId number = outbox.add_alert(alert);

    for (const store::Channel channel : project.channels_to(alert.audience)) {
      outbox.put_delivery(
          {.alert = number, .channel = channel, .project = project.id, .time = alert.raised});
    }
  }
}

std::vector<store::EventRecord> news_in(std::span<const Update> updates) {
  std::vector<store::EventRecord> news;
  for (const Update& update : updates) {
    std::ranges::copy_if(update.found, std::back_inserter(news), [](const auto& event) {
      return event.kind >= store::EventKind::Late && event.audience.empty();
    });
  }
  return news;
}

}  // namespace

bool Monitor::begin(scheduler::PlanCatalog& catalog, Time now) {
  if (edition_begun_ == catalog.job_table().edition()) {
    return false;
  }

  const auto is_in_order = [&](const Watches& watches, const Project& project) {
    return project.is_watched() == (watch_of(watches, project.id) != nullptr);
  };
  const auto needs_writing = [&] {
    const store::Transaction reading(store_, store::Store::Access::Read);
    std::optional<scheduler::PlanCatalog> newer;
    current(catalog, newer);

    const Watches watches = store_.outbox().watches();
    return !std::ranges::all_of(projects_,
                                [&](const Project& one) { return is_in_order(watches, one); });
  };

  if (needs_writing()) {
    store::Transaction transaction(store_);
    std::optional<scheduler::PlanCatalog> newer;
    current(catalog, newer);

    const Watches watches = store_.outbox().watches();
    for (const Project& project : projects_) {
      if (!project.is_watched()) {
        store_.outbox().remove_watch(project.id);
      } else if (!is_in_order(watches, project)) {
        store_.outbox().put_watch(first_watch(store_, project.id, now));
      }
    }
    transaction.commit();
  }
  edition_begun_ = catalog.job_table().edition();
  return true;
}

// A runtime that loses twice has lost to one that began to read after this call did.
void Monitor::search(scheduler::PlanCatalog& catalog, Time now, bool is_leaving) {
  constexpr int max_tries = 2;

  bool has_won = false;
  for (int tries = 0; tries < max_tries && !has_won; ++tries) {
    std::vector<Update> updates = read_updates(catalog, now, is_leaving);
    has_won = write(updates);
    if (has_won) {
      failures_.clear();
    }

    std::vector<Update> warnings = read_warnings(updates, catalog, now, is_leaving);
    write(warnings);
  }
}

scheduler::PlanCatalog& Monitor::current(scheduler::PlanCatalog& catalog,
                                         std::optional<scheduler::PlanCatalog>& newer) {
  const std::int64_t edition = store_.edition();
  scheduler::PlanCatalog& chosen =
      catalog.job_table().edition() == edition ? catalog : newer.emplace(store_);

  if (edition_ != edition) {
    projects_ = projects_in(chosen, settings_.project);
    edition_ = edition;
  }
  return chosen;
}

std::vector<Update> Monitor::read_updates(scheduler::PlanCatalog& catalog, Time now,
                                          bool is_leaving) {
  const store::Transaction reading(store_, store::Store::Access::Read);
  std::optional<scheduler::PlanCatalog> newer;
  scheduler::PlanCatalog& chosen = current(catalog, newer);

  const Watches watches = store_.outbox().watches();
  std::vector<Update> updates;

  for (const Project& project : projects_) {
    if (!project.is_watched()) {
      continue;
    }

    const store::WatchRecord* watch = watch_of(watches, project.id);
    Updater updater({project, chosen, store_, now, is_leaving, settings_.store_option});

    if (std::optional<Update> update = updater.search(
            watch != nullptr ? *watch : first_watch(store_, project.id, now), failures_)) {
      updates.push_back(std::move(*update));
    }
  }
  return updates;
}

// One forecast serves all the projects that the updates have claimed one for.
std::vector<Update> Monitor::read_warnings(std::span<const Update> updates,
                                           scheduler::PlanCatalog& catalog, Time now,
                                           bool is_leaving) {
  if (std::ranges::none_of(updates, &Update::claims_forecast)) {
    return {};
  }
  const forecast::Forecast forecast =
      forecast::predict(store_, {.now = now,
                                 .horizon = forecast::warning_horizon,
                                 .default_slots = settings_.slots,
                                 .leaves_out_backfills = true});

  const store::Transaction reading(store_, store::Store::Access::Read);
  std::optional<scheduler::PlanCatalog> newer;
  scheduler::PlanCatalog& chosen = current(catalog, newer);
  std::vector<Update> warnings;

  for (const Update& claim : updates) {
    Updater updater({claim.project, chosen, store_, now, is_leaving, settings_.store_option});

    if (auto update = claim.claims_forecast ? updater.warn(forecast) : std::nullopt) {
      warnings.push_back(std::move(*update));
    }
  }
  return warnings;
}

// The updates that another runtime has forestalled are taken out, and the result is then false.
bool Monitor::write(std::vector<Update>& updates) {
  if (updates.empty()) {
    return true;
  }

  store::Transaction transaction(store_);
  const Watches watches = store_.outbox().watches();

  const std::size_t forestalled = std::erase_if(updates, [&](const Update& update) {
    const store::WatchRecord* watch = watch_of(watches, update.project.id);
    return update.watch && update.watch->turn != (watch != nullptr ? watch->turn : 0);
  });
  for (const Update& update : updates) {
    write_update(store_.outbox(), update);
  }

  transaction.commit();
  on_news_(news_in(updates));
  return forestalled == 0;
}

}  // namespace pwc::alerts
