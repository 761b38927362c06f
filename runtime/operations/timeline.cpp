#include "runtime/operations/timeline.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "runtime/operations/current_dates.h"
#include "runtime/operations/error.h"
#include "runtime/operations/filter.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/timeline_reader.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

bool has_work(const scheduler::Tally& tally) {
  return tally[store::State::Waiting] + tally[store::State::Running] > 0;
}

struct TimelineDate {
  time::Day date = 0;
  bool needs_forecast = false;
};

TimelineDate choose_date(StatusReader& reader, std::optional<time::Day> asked) {
  const time::DateRange open_dates = open_dates_of(reader);
  scheduler::Tally tally;
  time::Day date = asked.value_or(open_dates.last);

  if (asked) {
    reader.store().for_each_state({date, date},
                                  [&](const store::RunState& run) { ++tally[run.state]; });
  } else {
    for (const auto& [current, its_tally] : tally_current_dates(reader.store(), open_dates)) {
      if (!has_work(tally)) {
        date = current;
        tally = its_tally;
      }
    }
  }
  return {date, has_work(tally) || date >= open_dates.first};
}

time::Zone zone_of_date(scheduler::PlanCatalog& catalog, store::Store& store, time::Day date) {
  const scheduler::JobTable& table = catalog.job_table();
  if (table.projects().empty()) {
    return {};
  }

  const std::vector<store::Record> first = store.runs_after(date, store::RowId::None, 1);
  const store::ProjectRecord& project =
      first.empty() ? table.projects().front() : table.project(table.job(first[0].job)->project);
  return catalog.shared_plan(project.plan)->zone;
}

const TimelineRun* chosen_run(const Timeline& timeline, const std::string& id) {
  if (id.empty()) {
    return nullptr;
  }

  const auto run = std::ranges::find(timeline.runs, id, &TimelineRun::id);
  if (run == timeline.runs.end()) {
    throw Error(Error::Kind::NoSuchRun,
                fmt::format("{} has no run `{}`", time::format_date(timeline.date), id), id);
  }
  return &*run;
}

// The least comes first, and a run that has no rank comes last.
store::Duration rank_in(TimelineSearch::Order order, const TimelineRun& run, store::Time now) {
  if (order == TimelineSearch::Order::Deadline) {
    return run.time_to_spare().value_or(store::Duration::max());
  }
  if (!run.start) {
    return store::Duration::max();
  }
  return order == TimelineSearch::Order::Start
             ? run.start->time_since_epoch()
             : *run.start - busy_until(run, now).value_or(*run.start);
}

}  // namespace

std::optional<store::Duration> TimelineRun::time_to_spare() const {
  const bool has_no_success = !finish || is_stuck;

  if (!deadline || (has_no_success && is_late != true)) {
    return std::nullopt;
  }
  return has_no_success ? store::Duration::min() : *deadline - *finish;
}

std::optional<store::Time> busy_until(const TimelineRun& run, store::Time now) {
  return !run.finish && run.state == store::State::Running ? now : run.finish;
}

// A forecast has a transaction of its own. The plans are read again after it only if they changed.
Timeline timeline(const Context& context, const TimelineRequest& request) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  Timeline result{store::wall_time()};

  std::optional<store::Transaction> reading(std::in_place, *store, store::Store::Access::Read);
  std::optional<StatusReader> reader(std::in_place, *store, result.now);
  const TimelineDate chosen = choose_date(*reader, request.date);
  result.date = chosen.date;

  if (chosen.needs_forecast) {
    reading.reset();
    result.forecast = forecast::predict(*store, {.now = result.now,
                                                 .dates = time::DateRange{chosen.date, chosen.date},
                                                 .slots = request.slots,
                                                 .max_coming_runs = request.max_coming_runs});

    reading.emplace(*store, store::Store::Access::Read);
    if (reader->catalog().job_table().edition() != store->edition()) {
      reader.emplace(*store, result.now);
    }
  }

  TimelineReader runs(reader->catalog(), *store, result.forecast ? &*result.forecast : nullptr);
  result.zone = zone_of_date(reader->catalog(), *store, result.date);
  result.runs = runs.runs_on(result.date);
  result.paths = runs.paths_of(result, chosen_run(result, request.run));
  return result;
}

TimelineTotals totals_of(const Timeline& timeline) {
  TimelineTotals totals;

  for (const TimelineRun& run : timeline.runs) {
    if (run.is_stuck) {
      ++totals.stuck;
    } else if (!is_under_way(run.state)) {
      ++totals.ended;
    } else if (!run.finish) {
      ++totals.untimed;
    }

    if (run.start) {
      totals.start = std::min(totals.start.value_or(*run.start), *run.start);
      totals.finish = std::max(totals.finish, run.finish);
    }
    totals.deadlines.add(run.deadline, run.is_late, timeline.now);
  }
  return totals;
}

std::vector<const TimelineRun*> search_timeline(const Timeline& timeline,
                                                const TimelineSearch& search) {
  const Filter filter(search.filter);
  std::vector<const TimelineRun*> found;

  for (const TimelineRun& run : timeline.runs) {
    const bool is_in_time = (!search.to || (run.start && run.start < search.to)) &&
                            (!search.from || busy_until(run, timeline.now) >= search.from);

    if (is_in_time && (run.deadline || search.order != TimelineSearch::Order::Deadline) &&
        filter.matches(run.id)) {
      found.push_back(&run);
    }
  }

  std::ranges::stable_sort(found, {}, [&](const TimelineRun* run) {
    return std::pair(rank_in(search.order, *run, timeline.now), run->deadline);
  });
  return found;
}

}  // namespace pwc::operations
