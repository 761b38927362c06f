#include "runtime/alerts/lateness.h"

#include <algorithm>
#include <utility>

#include "runtime/scheduler/backfill.h"
#include "runtime/support/text.h"

namespace pwc::alerts {
namespace {

using store::State;
using DeadlineKind = plan::Deadline::Kind;

// A deadline is about a whole run or about one of its steps, and these are the times of that work.
struct Work {
  // The start is that of the last attempt.
  std::optional<Time> started;
  std::optional<Time> finished;

  bool is_running = false;
  bool has_succeeded = false;

  // An earlier attempt has started, and nothing says when.
  bool is_repeated = false;
};

Work work_of_run(const store::Progress& progress) {
  const bool is_running = progress.state == State::Running;

  return {.started = progress.started,
          .finished = progress.finished,
          .is_running = is_running,
          .has_succeeded = progress.state == State::Succeeded,
          .is_repeated = progress.attempt > (progress.started ? 1 : 0)};
}

// The steps of a sub-workflow that is tried again have paths such as `sub#2/load`.
std::string without_tries(std::string_view path) {
  std::string plain(support::take_until(path, "#"));
  while (!path.empty()) {
    support::take_until(path, "/");
    plain += '/';
    plain += support::take_until(path, "#");
  }
  return plain;
}

// A workflow that has succeeded has no more use for a step that it never came to, or that failed.
Work work_of_step(const store::Progress& run, std::span<const store::StepRecord> steps,
                  const std::string& path) {
  const bool has_run_succeeded = run.state == State::Succeeded;
  const auto step = std::find_if(steps.rbegin(), steps.rend(), [&](const store::StepRecord& one) {
    return without_tries(one.path) == path;
  });
  if (step == steps.rend()) {
    return {.has_succeeded = has_run_succeeded};
  }

  return {
      .started = step->started,
      .finished = step->finished,
      .is_running = step->state == State::Running && run.state == State::Running,
      .has_succeeded = step->state == State::Succeeded || has_run_succeeded,
      .is_repeated = step->path != path || step->failures > (step->state == State::Failed ? 1 : 0)};
}

// A deadline is missed if what it asks for happens after its time, or has not happened by then.
struct Race {
  Time deadline;
  std::optional<Time> happened;
};

// There is no race if nothing can miss the deadline as things stand.
std::optional<Race> race_for(const plan::Deadline& deadline, const Work& work) {
  // The limit is beyond any calendar, and near enough that milliseconds do not overflow.
  constexpr std::int64_t far_future = std::int64_t{1} << 39;
  const std::int64_t seconds = std::clamp(deadline.seconds, -far_future, far_future);

  switch (deadline.kind) {
    case DeadlineKind::Start:
      if (work.is_repeated || (work.has_succeeded && !work.started)) {
        return std::nullopt;
      }
      return Race{store::to_time(seconds), work.started};

    case DeadlineKind::End:
      if (work.has_succeeded && !work.finished) {
        return std::nullopt;
      }
      return Race{store::to_time(seconds), work.has_succeeded ? work.finished : std::nullopt};

    case DeadlineKind::Duration:
      if (!work.started || (!work.is_running && !work.finished)) {
        return std::nullopt;
      }
      return Race{*work.started + std::chrono::seconds(seconds),
                  work.is_running ? std::nullopt : work.finished};
  }
  return std::nullopt;
}

// A tick that catches up enters today's runs after their deadlines, and those are late all the
// same. Whoever asks for a run again knows what time it is.
bool is_history(Time deadline, const store::Progress& progress, Time now) {
  const Time entered = std::min(progress.entered.value_or(now), now);
  const bool is_asked_for = progress.is_requested && progress.entered == entered;

  return deadline + (is_asked_for ? Duration() : news_horizon) < entered;
}

}  // namespace

Lateness lateness_of(std::span<const plan::Deadline> deadlines, const store::Progress& progress,
                     std::span<const store::StepRecord> steps, Time now) {
  Lateness lateness;
  if (progress.state == State::Skipped || progress.state == State::Discarded) {
    return lateness;
  }

  const auto look_again_after = [&](Time time) {
    lateness.next = std::min(lateness.next.value_or(Time::max()), time + Duration(1));
  };

  for (const plan::Deadline& deadline : deadlines) {
    const bool is_of_step = !deadline.step.empty();
    const Work work =
        is_of_step ? work_of_step(progress, steps, deadline.step) : work_of_run(progress);
    const std::optional<Race> race = race_for(deadline, work);

    if (race && race->happened.value_or(now) > race->deadline) {
      lateness.misses.push_back(
          {deadline, race->deadline, is_history(race->deadline, progress, now)});
    } else if (race && !race->happened) {
      look_again_after(race->deadline);
    }

    // A step may start at any moment with no change to the run's record.
    if (is_of_step && deadline.kind == DeadlineKind::Duration && progress.state == State::Running &&
        !work.has_succeeded) {
      look_again_after(race_for(deadline, {.started = now, .is_running = true})->deadline);
    }
  }

  std::ranges::stable_sort(lateness.misses, {}, &Miss::time);
  return lateness;
}

Lateness lateness_of(const store::Record& record, scheduler::PlanCatalog& catalog,
                     store::Store& store, Time now) {
  const std::optional<plan::Run> run = catalog.run_of(record);
  if (!run) {
    return {};
  }

  const std::vector<plan::Deadline> deadlines =
      plan::deadlines_of(catalog.plan(*run), catalog.local(*run), record.id);
  const auto is_of_step = [](const plan::Deadline& deadline) { return !deadline.step.empty(); };

  std::vector<store::StepRecord> steps;
  if (record.progress.attempt > 0 && std::ranges::any_of(deadlines, is_of_step)) {
    steps = store::current_steps(store, record);
  }
  Lateness lateness = lateness_of(deadlines, record.progress, steps, now);

  // A duration counts from the start, so even that of an old date is missed just now.
  for (Miss& miss : lateness.misses) {
    miss.is_history =
        miss.is_history ||
        (miss.deadline.kind == DeadlineKind::Duration &&
         scheduler::is_backfill(catalog.plan(*run), catalog.local(*run), record.progress));
  }
  return lateness;
}

std::vector<LateRun> late_runs(scheduler::PlanCatalog& catalog, store::Store& store, Time now) {
  std::vector<LateRun> runs;
  for (store::Record& record : store.unfinished(store::all_dates.first)) {
    Lateness lateness = lateness_of(record, catalog, store, now);
    if (!lateness.misses.empty()) {
      runs.push_back({std::move(record), std::move(lateness.misses)});
    }
  }

  std::ranges::sort(runs, {}, [](const LateRun& run) {
    return std::pair(run.misses.front().time, run.record.row);
  });
  return runs;
}

}  // namespace pwc::alerts
