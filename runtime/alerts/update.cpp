#include "runtime/alerts/update.h"

#include <algorithm>
#include <utility>

#include "runtime/alerts/message.h"

namespace pwc::alerts {

std::optional<Update> Updater::search(const store::WatchRecord& watch,
                                      std::span<const store::Record> failures) {
  store::Store& store = setup_.store;
  const bool has_changes = watch.revision != store.last_revision() ||
                           watch.edition != store.edition() || !failures.empty();
  const bool has_deadline_passed = watch.next_deadline && *watch.next_deadline <= setup_.now;
  const bool needs_search = has_changes || has_deadline_passed || is_forecast_due(watch);

  if (!needs_search && !is_release_due(watch)) {
    return std::nullopt;
  }

  store::WatchRecord& moved = update_.watch.emplace(watch);
  if (needs_search) {
    find_events(moved, failures);
  }

  // A new edition may have brought other channels, or the events of a project that was merged.
  if (!update_.found.empty() || is_release_due(watch) || moved.edition != watch.edition) {
    release_events(moved);
  }
  return std::move(update_);
}

// What is running may be for a report that is not due yet, and so is not in the store.
bool Updater::is_forecast_due(const store::WatchRecord& watch) const {
  const Project& project = setup_.project;
  const bool is_recent = watch.last_forecast &&
                         std::chrono::abs(setup_.now - *watch.last_forecast) < forecast_interval;
  const auto is_todays = [](const store::Record& record) { return !record.progress.gives_way; };

  return project.has_deadlines && !project.channels.empty() && !is_recent &&
         (watch.next_deadline || std::ranges::any_of(setup_.store.running(), is_todays));
}

// A time that is further off than any pause was set by a clock that has since been put back.
bool Updater::is_release_due(const store::WatchRecord& watch) const {
  return watch.next_release &&
         (*watch.next_release <= setup_.now || *watch.next_release > setup_.now + 2 * topic_pause ||
          (setup_.is_leaving && watch.releases_on_leaving));
}

void Updater::find_events(store::WatchRecord& watch, std::span<const store::Record> failures) {
  store::Store& store = setup_.store;
  EventSearch events(setup_.project, setup_.catalog, store, watch.searched, setup_.now);

  events.add_failures(failures);
  events.add_changed(store.changed_since(watch.revision));

  const bool has_deadline_passed = watch.next_deadline && *watch.next_deadline <= setup_.now;
  events.extend(watch);

  // The watch's next deadline may be that of a run which has since succeeded, and so no reason for
  // a forecast.
  const bool is_new_edition = watch.edition != store.edition();
  if (is_new_edition || has_deadline_passed || (watch.next_deadline && is_forecast_due(watch))) {
    const time::Day all = store::all_dates.first;
    events.add_unfinished(store.unfinished(is_new_edition ? all : watch.first_date.value_or(all)));

    watch.next_deadline.reset();
    watch.first_date.reset();
    events.extend(watch);
  }

  update_.claims_forecast = is_forecast_due(watch);
  if (update_.claims_forecast) {
    watch.last_forecast = setup_.now;
  }

  watch.revision = store.last_revision();
  watch.edition = store.edition();
  watch.searched = setup_.now;
  update_.found = events.take_new_events(chains());
}

void Updater::release_events(store::WatchRecord& watch) {
  std::vector<store::EventRecord> all = setup_.store.outbox().held_events(setup_.project.id);
  all.insert(all.end(), update_.found.begin(), update_.found.end());
  std::ranges::stable_sort(all, {}, &store::EventRecord::time);

  // With no channel to go through, the runtime's own output has told all that can be told.
  std::vector<store::EventRecord> events;
  for (store::EventRecord& event : all) {
    (setup_.project.sends_to(event.audience) ? events : update_.told).push_back(std::move(event));
  }

  const Gathering gathering = gather_now(events);
  watch.next_release = gathering.next_release;
  watch.releases_on_leaving = gathering.releases_on_leaving;

  for (const Bundle& bundle : gathering.bundles) {
    std::vector<store::EventRecord> bundled;
    for (const std::size_t position : bundle.events) {
      bundled.push_back(std::move(events[position]));
    }
    raise(with_causes(std::move(bundled)), bundle);
  }
}

// A warning that has to wait is dropped, since the next forecast knows better.
std::optional<Update> Updater::warn(const forecast::Forecast& forecast) {
  const std::vector<Finding> findings =
      find_warnings(setup_.project, forecast, setup_.catalog, setup_.store, setup_.now);

  std::vector<store::EventRecord> events;
  events.reserve(findings.size());
  for (const Finding& finding : findings) {
    events.push_back(finding.event);
  }

  for (const Bundle& bundle : gather_now(events).bundles) {
    std::vector<Finding> bundled;
    for (const std::size_t position : bundle.events) {
      bundled.push_back(findings[position]);
    }
    raise(bundled, bundle);
  }

  update_.found = update_.told;
  return update_.found.empty() ? std::nullopt : std::optional(std::move(update_));
}

Gathering Updater::gather_now(std::span<const store::EventRecord> events) const {
  if (events.empty()) {
    return {};
  }

  std::vector<store::AlertRecord> recent =
      setup_.store.outbox().alerts_since(setup_.now - topic_pause);
  std::erase_if(
      recent, [&](const store::AlertRecord& alert) { return alert.project != setup_.project.id; });
  return gather(events, recent, setup_.now, setup_.is_leaving);
}

// The causes are those of now, which an event that was held back may not have had at first. The
// events are all of one kind.
std::vector<Finding> Updater::with_causes(std::vector<store::EventRecord> events) {
  std::vector<Finding> findings;
  std::vector<store::RunKey> keys;
  for (store::EventRecord& event : events) {
    keys.push_back(event.key);
    findings.push_back({std::move(event)});
  }

  if (findings.front().event.kind == store::EventKind::Failed) {
    for (auto& [event, cause] : findings) {
      cause = Cause{Cause::Kind::Failed, event.key, event.id, event.text};
    }
    return findings;
  }

  std::vector<store::Record> records;
  std::vector<Finding*> of_records;
  auto finding = findings.begin();

  for (std::optional<store::Record>& record : setup_.store.find_all(keys)) {
    if (record) {
      records.push_back(std::move(*record));
      of_records.push_back(&*finding);
    }
    ++finding;
  }

  std::vector<std::optional<Cause>> causes = chains().causes_of(records);
  for (std::size_t index = 0; index < causes.size(); ++index) {
    of_records[index]->cause = std::move(causes[index]);
  }
  return findings;
}

void Updater::raise(std::span<const Finding> findings, const Bundle& bundle) {
  std::vector<store::RunKey> roots;
  for (const auto& [event, cause] : findings) {
    roots.push_back(event.key);
    if (cause) {
      roots.push_back(cause->key);
    }
    update_.told.push_back(event);
  }

  const Project& project = setup_.project;
  store::AlertRecord alert =
      compose({project, setup_.now, findings,
               chains().held_up_by(roots, *project.plan, findings.front().event.date),
               setup_.store_option});

  alert.told = bundle.told;
  alert.topics = bundle.topics;
  update_.alerts.push_back(std::move(alert));
}

Chains& Updater::chains() {
  return chains_ ? *chains_ : chains_.emplace(setup_.catalog, setup_.store, setup_.now);
}

}  // namespace pwc::alerts
