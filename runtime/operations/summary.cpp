#include "runtime/operations/summary.h"

#include <algorithm>
#include <tuple>

namespace pwc::operations {
namespace {

Excerpt excerpt_of(std::span<const store::Record* const> runs, StatusReader& reader) {
  constexpr std::size_t max_shown = 5;

  Excerpt excerpt{.count = runs.size()};
  for (const store::Record* record : runs.first(std::min(runs.size(), max_shown))) {
    excerpt.runs.push_back(reader.status_of(*record));
  }
  return excerpt;
}

}  // namespace

NotableRuns notable_runs(std::span<const store::Record> unfinished, StatusReader& reader) {
  NotableRuns runs;
  std::vector<std::tuple<bool, store::Time, const store::Record*>> late;

  for (const store::Record& record : unfinished) {
    const store::Progress& progress = record.progress;

    if (const std::optional<alerts::Miss> miss = reader.first_miss(record)) {
      late.emplace_back(miss->is_history, miss->time, &record);
    }
    if (progress.state == store::State::Running) {
      runs.running.push_back(&record);
    } else if (progress.state == store::State::Waiting && !progress.note.empty()) {
      runs.waiting.push_back(&record);
    }
  }

  std::ranges::sort(late);
  for (const auto& [is_backfill, time, record] : late) {
    runs.late.push_back(record);
    runs.late_in_backfills += is_backfill ? 1 : 0;
  }

  std::ranges::stable_sort(runs.running, {}, [&](const store::Record* record) {
    return record->progress.started.value_or(reader.now());
  });
  return runs;
}

Summary summarise(std::span<const store::Record> unfinished, StatusReader& reader,
                  const process::JobFiles& files) {
  const NotableRuns notable = notable_runs(unfinished, reader);
  Summary summary{.now = reader.now(),
                  .late = excerpt_of(notable.late, reader),
                  .running = excerpt_of(notable.running, reader),
                  .waiting = excerpt_of(notable.waiting, reader)};

  // The graph is built only when something has gone wrong.
  if (!unfinished.empty() && !reader.store().failures().empty()) {
    summary.failures = FailureGraph(unfinished, {}, reader.catalog(), reader.store()).roots();
  }
  if (!summary.failures.empty()) {
    summary.worst_command = failed_command(reader.store(), summary.failures.front().record, files);
  }
  return summary;
}

}  // namespace pwc::operations
