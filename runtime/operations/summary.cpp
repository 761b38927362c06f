#include "runtime/operations/summary.h"

#include <algorithm>
#include <utility>

namespace pwc::operations {
namespace {

// The lowest ranks are shown.
struct Ranked {
  std::pair<bool, store::Time> rank;
  const store::Record* record = nullptr;
};

Excerpt excerpt_of(std::vector<Ranked> runs, StatusReader& reader) {
  constexpr std::size_t max_shown = 5;
  std::ranges::stable_sort(runs, {}, &Ranked::rank);

  Excerpt excerpt{.count = runs.size()};
  for (const Ranked& run : std::span(runs).first(std::min(runs.size(), max_shown))) {
    excerpt.runs.push_back(reader.status_of(*run.record));
  }
  return excerpt;
}

}  // namespace

Summary summarise(std::span<const store::Record> unfinished, StatusReader& reader,
                  const process::JobFiles& files) {
  std::vector<Ranked> late;
  std::vector<Ranked> running;
  std::vector<Ranked> waiting;

  for (const store::Record& record : unfinished) {
    const store::Progress& progress = record.progress;

    if (const std::optional<alerts::Miss> miss = reader.first_miss(record)) {
      late.push_back({{miss->is_history, miss->time}, &record});
    }
    if (progress.state == store::State::Running) {
      running.push_back({{false, progress.started.value_or(reader.now())}, &record});
    } else if (progress.state == store::State::Waiting && !progress.note.empty()) {
      waiting.push_back({{}, &record});
    }
  }

  Summary summary{.now = reader.now(),
                  .late = excerpt_of(std::move(late), reader),
                  .running = excerpt_of(std::move(running), reader),
                  .waiting = excerpt_of(std::move(waiting), reader)};

  // The graph is built only when something has gone wrong.
  if (!unfinished.empty() && !reader.store().failures().empty()) {
    summary.failures = root_failures(unfinished, reader.catalog(), reader.store());
  }
  if (!summary.failures.empty()) {
    summary.worst_command = failed_command(reader.store(), summary.failures.front().record, files);
  }
  return summary;
}

}  // namespace pwc::operations
