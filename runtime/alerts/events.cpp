#include "runtime/alerts/events.h"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "runtime/alerts/gathering.h"
#include "runtime/forecast/warning.h"
#include "runtime/scheduler/backfill.h"
#include "runtime/scheduler/timing.h"

namespace pwc::alerts {
namespace {

using store::EventKind;
using store::EventRecord;

// The occasion tells apart what may happen to a run several times in a millisecond.
EventRecord with_hash(EventRecord event, std::int64_t occasion = 0) {
  event.hash = hash_of(
      {store::name_of(event.kind), event.key.name, event.audience, event.aspect,
       fmt::format("{} {} {}", event.key.slot, event.time.time_since_epoch().count(), occasion)});
  return event;
}

// The items are sorted by the times of their events, and those that are no news are taken out.
template <class Item>
void keep_new(std::vector<Item>& items, store::Outbox& outbox) {
  if (items.empty()) {
    return;
  }
  std::ranges::stable_sort(items, {}, [](const Item& item) { return item.event.time; });

  const std::vector<std::int64_t> hashes =
      outbox.event_hashes(items.front().event.time, items.back().event.time);
  absl::flat_hash_set<std::int64_t> known(hashes.begin(), hashes.end());

  std::erase_if(items, [&](const Item& item) { return !known.insert(item.event.hash).second; });
}

std::string aspect_of(const plan::Deadline& deadline) {
  constexpr std::array names{"start", "end", "duration"};
  return fmt::format("{}{}{}", names[static_cast<std::size_t>(deadline.kind)],
                     deadline.step.empty() ? "" : " of ", deadline.step);
}

std::string miss_in_words(const std::string& id, const Miss& miss, const time::Zone& zone) {
  const plan::Deadline& deadline = miss.deadline;
  const std::string subject = deadline.step.empty() ? "it" : "its step " + deadline.step;
  const std::string passed = scheduler::format_time(miss.time, zone);

  if (deadline.kind == plan::Deadline::Kind::Duration) {
    return fmt::format("{} is late: {} may take {}, and was still running at {}", id, subject,
                       time::format_seconds(deadline.seconds), passed);
  }
  return fmt::format("{} is late: {} should have {} by {}", id, subject,
                     deadline.kind == plan::Deadline::Kind::Start ? "started" : "succeeded",
                     passed);
}

// Those who get the project's mail do not need it twice.
std::string audience_of(std::vector<std::string> contacts, const plan::AlertSettings& settings) {
  std::erase_if(contacts, [&](const std::string& address) {
    return std::ranges::count(settings.mail, address) > 0;
  });
  std::ranges::sort(contacts);
  contacts.erase(std::unique(contacts.begin(), contacts.end()), contacts.end());
  return absl::StrJoin(contacts, "\n");
}

// Nothing is in the way of a run that was entered after its deadline, but that it was.
bool is_catching_up(const EventRecord& event, const store::Record& record, const Cause& cause) {
  return event.kind == EventKind::Late && cause.kind >= Cause::Kind::Running &&
         record.progress.entered > event.time;
}

std::string trouble_in_words(const forecast::ExpectedRun& run, const time::Zone& zone) {
  using Wait = forecast::Wait::Kind;

  if (run.state == store::State::Running) {
    return run.is_overdue ? "has been running for longer than usual" : "is still running";
  }
  if (run.last_state > store::State::Succeeded && !run.gives_up) {
    return state_in_words(run.last_state, run.note);
  }

  switch (run.wait.kind) {
    case Wait::Data:
      return fmt::format("waits for {}{}", run.wait.name.empty() ? "its data" : run.wait.name,
                         run.is_overdue ? ", which is later than usual" : "");
    case Wait::Worker:
      return "has no worker for its node or host";
    case Wait::Registration:
      return "is not registered";
    case Wait::Retry:
      return "has failed, and waits to be tried again";
    case Wait::Slot:
      return "waits for a free slot";
    case Wait::Pool:
      return fmt::format("waits for a place in the pool `{}`", run.wait.name);
    case Wait::Product:
      return fmt::format("needs `{}`, which nothing makes", run.wait.name);
    default:
      return run.start ? "is expected to start at " + scheduler::format_time(*run.start, zone)
                       : "has yet to be started";
  }
}

Cause cause_in_forecast(const forecast::ExpectedRun& root, const time::Zone& zone) {
  using Wait = forecast::Wait::Kind;

  // Runs that wait for the same data, pool or slots have one topic.
  const Wait wait = root.wait.kind;
  const bool is_shared =
      wait == Wait::Slot || wait == Wait::Pool || (wait == Wait::Data && !root.wait.name.empty());

  return {.key = root.key,
          .id = root.id,
          .text = wait == Wait::Resumption ? pause_in_words(root.job)
                                           : root.id + " " + trouble_in_words(root, zone),
          .command = "forecast",
          .topic = is_shared ? "wait for " + root.wait.name : root.job};
}

std::string warning_in_words(const forecast::ExpectedRun& run, const time::Zone& zone) {
  std::string text = fmt::format("{} will be late: its deadline is {}", run.id,
                                 scheduler::format_time(*run.deadline, zone));
  if (run.earliest_finish) {
    text += ", and it is not expected before " + scheduler::format_time(*run.earliest_finish, zone);
  }
  return text;
}

// An Oozie job may have turned off the alerts of its SLA.
bool is_silenced(const forecast::ExpectedRun& expected, scheduler::PlanCatalog& catalog) {
  const std::optional<plan::Run> run =
      catalog.run_of({.key = expected.key, .job = expected.job, .date = expected.date});
  const auto is_heard = [&](const plan::Deadline& deadline) {
    return !deadline.is_silent && deadline.seconds == store::to_instant(*expected.deadline);
  };

  return !run ||
         std::ranges::none_of(
             plan::deadlines_of(catalog.plan(*run), catalog.local(*run), expected.id), is_heard);
}

}  // namespace

EventSearch::EventSearch(const Project& project, scheduler::PlanCatalog& catalog,
                         store::Store& store, Time searched, Time now)
    : project_(project),
      catalog_(catalog),
      store_(store),
      horizon_(std::min(searched, now) - news_horizon),
      now_(now) {}

void EventSearch::add_failures(std::span<const store::Record> records) {
  for (const store::Record& record : records) {
    if (is_own(record)) {
      add_failure(record, /*has_changed=*/true);
    }
  }
}

void EventSearch::add_changed(std::span<const store::Record> records) {
  for (const store::Record& record : records) {
    if (is_own(record)) {
      add_failure(record, /*has_changed=*/true);
      add_misses(record);
    }
  }
}

void EventSearch::add_unfinished(std::span<const store::Record> records) {
  for (const store::Record& record : records) {
    if (is_own(record)) {
      add_failure(record, /*has_changed=*/false);
      add_misses(record);
    }
  }
}

bool EventSearch::is_own(const store::Record& record) const {
  const store::JobRecord* job = catalog_.job_table().job(record.job);
  return job != nullptr && job->project == project_.id;
}

// A failure that is new, though its run has not changed, is from before the project had alerts.
void EventSearch::add_failure(const store::Record& record, bool has_changed) {
  const store::Progress& progress = record.progress;
  const Time horizon = has_changed ? horizon_ : now_ - news_horizon;

  if (!store::is_failure(progress.state) || project_.channels.empty() ||
      progress.is_set_by_hand() || !(progress.finished >= horizon)) {
    return;
  }

  const bool has_failed = progress.state == store::State::Failed;
  EventRecord event =
      with_hash({.time = *progress.finished,
                 .kind = has_failed ? EventKind::Failed : EventKind::TimedOut,
                 .key = record.key,
                 .id = record.id,
                 .date = record.date,
                 .text = record.id + " " + state_in_words(progress.state, progress.note)},
                progress.attempt);

  if (!has_changed) {
    event.topic = "earlier failures";
  } else if (has_failed) {
    const std::optional<plan::Run> run = catalog_.run_of(record);
    event.is_backfill =
        run && scheduler::is_backfill(catalog_.plan(*run), catalog_.local(*run), progress);
    event.topic = event.is_backfill ? record.job : std::to_string(event.hash);
  }
  candidates_.push_back({std::move(event), record});
}

void EventSearch::add_misses(const store::Record& record) {
  const bool is_marked_as_done =
      record.progress.state == store::State::Succeeded && record.progress.is_set_by_hand();
  if (!project_.has_deadlines || is_marked_as_done) {
    return;
  }

  const Lateness lateness = lateness_of(record, catalog_, store_, now_);
  if (lateness.next) {
    next_deadline_ = std::min(next_deadline_.value_or(Time::max()), *lateness.next);
    first_date_ = std::min(first_date_, record.date);
  }

  for (const Miss& miss : lateness.misses) {
    if (miss.is_history || miss.deadline.is_silent || miss.time < horizon_) {
      continue;
    }

    EventRecord event{.time = miss.time,
                      .kind = EventKind::Late,
                      .key = record.key,
                      .id = record.id,
                      .date = record.date,
                      .aspect = aspect_of(miss.deadline),
                      .text = miss_in_words(record.id, miss, project_.plan->zone)};
    candidates_.push_back({with_hash(event), record});

    event.audience = audience_of(miss.deadline.contacts, project_.plan->alerts);
    if (!event.audience.empty()) {
      candidates_.push_back({with_hash(std::move(event)), record});
    }
  }
}

void EventSearch::extend(store::WatchRecord& watch) const {
  if (next_deadline_) {
    watch.next_deadline = std::min(watch.next_deadline.value_or(Time::max()), *next_deadline_);
    watch.first_date = std::min(watch.first_date.value_or(first_date_), first_date_);
  }
}

std::vector<EventRecord> EventSearch::take_new_events(Chains& chains) {
  keep_new(candidates_, store_.outbox());
  add_topics(chains);

  std::vector<EventRecord> events;
  for (Candidate& candidate : std::exchange(candidates_, {})) {
    events.push_back(std::move(candidate.event));
  }
  return events;
}

void EventSearch::add_topics(Chains& chains) {
  std::vector<EventRecord*> events;
  std::vector<store::Record> records;

  for (Candidate& candidate : candidates_) {
    if (candidate.event.topic.empty() && project_.sends_to(candidate.event.audience)) {
      events.push_back(&candidate.event);
      records.push_back(std::move(candidate.record));
    }
  }

  const std::vector<std::optional<Cause>> causes = chains.causes_of(records);
  for (std::size_t index = 0; index < events.size(); ++index) {
    EventRecord& event = *events[index];

    if (const std::optional<Cause>& cause = causes[index]) {
      event.topic = is_catching_up(event, records[index], *cause) ? "catching up" : cause->topic;
      event.is_backfill = cause->is_backfill && event.kind == EventKind::TimedOut;
    }
  }
}

std::vector<Finding> find_warnings(const Project& project, const forecast::Forecast& forecast,
                                   scheduler::PlanCatalog& catalog, store::Store& store, Time now) {
  const time::Zone& zone = project.plan->zone;
  std::vector<Finding> findings;

  // What an operator has stopped or marked is a failure too, but nobody is told what that holds up.
  absl::flat_hash_set<store::RunKey> told_failures;
  for (const store::Record& record : store.failures()) {
    if (!record.progress.is_set_by_hand()) {
      told_failures.insert(record.key);
    }
  }

  for (const forecast::ExpectedRun& run : forecast.runs) {
    if (run.project != project.id || !forecast::deserves_warning(run, now) ||
        is_silenced(run, catalog)) {
      continue;
    }

    const forecast::ExpectedRun& root = forecast.runs[run.cause.value_or(run.origin)];
    if (told_failures.contains(root.key)) {
      continue;
    }

    Cause cause = cause_in_forecast(root, zone);
    EventRecord event = with_hash({.time = *run.deadline,
                                   .kind = EventKind::WillBeLate,
                                   .key = run.key,
                                   .id = run.id,
                                   .date = run.date,
                                   .topic = cause.topic,
                                   .text = warning_in_words(run, zone)});
    findings.push_back({std::move(event), std::move(cause)});
  }

  keep_new(findings, store.outbox());
  return findings;
}

}  // namespace pwc::alerts
