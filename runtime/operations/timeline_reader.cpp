#include "runtime/operations/timeline_reader.h"

#include <algorithm>
#include <set>
#include <utility>

#include <absl/container/flat_hash_set.h>

#include "runtime/operations/run_status.h"
#include "runtime/scheduler/timing.h"

namespace pwc::operations {
namespace {

TimelineRun expected_run(const forecast::Forecast& forecast, forecast::RunIndex index) {
  const forecast::ExpectedRun& run = forecast.runs[index];

  return {.key = run.key,
          .id = run.id,
          .date = run.date,
          .state = run.state,
          .start = run.start,
          .finish = run.finish,
          .deadline = run.deadline,
          .is_late = run.is_late,
          .is_stuck = run.cause.has_value(),
          .expected = index};
}

// Of the producers of a linked run, this is the last that had succeeded by the time.
std::optional<scheduler::NodeId> last_producer_by(const scheduler::Graph& graph,
                                                  scheduler::NodeId id, store::Time time) {
  std::optional<scheduler::NodeId> last;

  for (const scheduler::ProductId need : graph[id].needs) {
    for (const scheduler::NodeId producer : graph[need].producers) {
      const store::Progress& progress = graph[producer].progress();

      if (progress.state == store::State::Succeeded && progress.finished &&
          *progress.finished <= time &&
          (!last || progress.finished > graph[*last].progress().finished)) {
        last = producer;
      }
    }
  }
  return last;
}

}  // namespace

TimelineReader::TimelineReader(scheduler::PlanCatalog& catalog, store::Store& store,
                               const forecast::Forecast* forecast)
    : catalog_(catalog),
      store_(store),
      forecast_(forecast),
      history_(&store),
      graph_(catalog, history_) {
  for (forecast::RunIndex index = 0; forecast != nullptr && index < forecast->runs.size();
       ++index) {
    if (is_under_way(forecast->runs[index].state)) {
      expected_.emplace(forecast->runs[index].key, index);
    }
  }
}

std::vector<TimelineRun> TimelineReader::runs_on(time::Day date) {
  std::vector<TimelineRun> runs;
  absl::flat_hash_set<store::RunKey> registered;

  store_.for_each({date, date}, [&](const store::Record& record) {
    runs.push_back(run_of(record));
    registered.insert(record.key);
  });

  for (forecast::RunIndex index = 0; forecast_ != nullptr && index < forecast_->runs.size();
       ++index) {
    const forecast::ExpectedRun& run = forecast_->runs[index];
    if (run.date == date && !registered.contains(run.key)) {
      runs.push_back(expected_run(*forecast_, index));
    }
  }
  return runs;
}

TimelineRun TimelineReader::run_of(const store::Record& record) {
  const store::Progress& progress = record.progress;
  const store::State state = progress.state;

  if (const auto known = expected_.find(record.key);
      known != expected_.end() && is_under_way(state)) {
    TimelineRun run = expected_run(*forecast_, known->second);
    run.state = state;
    run.start = state == store::State::Running ? progress.started : run.start;
    return run;
  }

  TimelineRun run{.key = record.key, .id = record.id, .date = record.date, .state = state};
  const std::optional<plan::Run> planned = catalog_.run_of(record);

  if (planned) {
    run.deadline = deadline_of(catalog_, *planned, record.id);
  }
  if (state != store::State::Waiting) {
    run.start = progress.started;
    run.finish = progress.finished;
  }
  if (state != store::State::Succeeded) {
    run.note = progress.note.substr(0, progress.note.find('\n'));
  }

  // A run that is under way gets here if it is in no plan any more, or is newer than the forecast.
  run.is_stuck = store::is_failure(state) || state == store::State::Suspended ||
                 (state == store::State::Waiting && !planned);

  if (!is_under_way(state)) {
    const bool has_missed = state == store::State::Succeeded && run.finish > run.deadline;
    run.is_late = run.deadline && (has_missed || run.is_stuck);
  }
  return run;
}

TimelineRun TimelineReader::run_of(const store::RunKey& key) {
  if (const std::optional<store::Record> record = store_.find(key)) {
    return run_of(*record);
  }

  // It is not registered yet, or has been deleted since the forecast was made.
  const auto run = std::ranges::find(forecast_->runs, key, &forecast::ExpectedRun::key);
  return expected_run(*forecast_, run - forecast_->runs.begin());
}

std::vector<CriticalPath> TimelineReader::paths_of(const Timeline& timeline,
                                                   const TimelineRun* chosen) {
  using Reason = CriticalPath::Reason;
  constexpr std::size_t max_to_deadlines = 3;
  constexpr std::size_t max_stuck = 2;

  std::vector<CriticalPath> paths;
  if (chosen != nullptr) {
    paths.push_back(path_to(*chosen, Reason::Chosen));
  }

  // Thousands of runs may be stuck, and must not crowd out those that are only slow.
  std::vector<const TimelineRun*> stuck;
  std::vector<const TimelineRun*> tightest;
  for (const TimelineRun* run : search_timeline(timeline, {TimelineSearch::Order::Deadline})) {
    if (run->time_to_spare()) {
      (run->is_stuck ? stuck : tightest).push_back(run);
    }
  }

  const TimelineRun* last = nullptr;
  for (const TimelineRun& run : timeline.runs) {
    if (run.expected && run.is_stuck) {
      stuck.push_back(&run);
    } else if (run.start && run.finish && (last == nullptr || run.finish >= last->finish)) {
      last = &run;
    }
  }

  add_paths(Reason::Stuck, stuck, max_stuck, paths);
  add_paths(Reason::Deadline, tightest, max_to_deadlines, paths);

  const auto has_last = [&](const CriticalPath& path) {
    return path.steps.back().run.key == last->key;
  };
  if (last != nullptr && std::ranges::none_of(paths, has_last)) {
    paths.push_back(path_to(*last, Reason::Last));
  }
  return paths;
}

void TimelineReader::add_paths(CriticalPath::Reason reason,
                               const std::vector<const TimelineRun*>& ends, std::size_t most,
                               std::vector<CriticalPath>& paths) {
  // One slow run may be at the start of thousands of paths.
  constexpr std::size_t max_tried = 30;

  const std::size_t enough = paths.size() + most;
  std::set<forecast::RunIndex> origins;
  std::size_t tried = 0;

  for (const TimelineRun* end : ends) {
    if (paths.size() == enough || tried == max_tried) {
      return;
    }
    if (end->expected && !origins.insert(forecast_->runs[*end->expected].origin).second) {
      continue;
    }

    ++tried;
    CriticalPath path = path_to(*end, reason);
    const auto begins_alike = [&](const CriticalPath& other) {
      return other.steps.front().run.key == path.steps.front().run.key;
    };
    if (std::ranges::none_of(paths, begins_alike)) {
      paths.push_back(std::move(path));
    }
  }
}

// The forecast's path goes back to what is under way now, and the records lead on from there.
CriticalPath TimelineReader::path_to(const TimelineRun& end, CriticalPath::Reason reason) {
  constexpr std::size_t max_followed = 1'000;
  constexpr std::size_t shown_at_each_end = 12;

  std::vector<Link> links;
  if (end.expected) {
    for (const forecast::RunIndex index : forecast_->critical_path(*end.expected)) {
      const forecast::ExpectedRun& run = forecast_->runs[index];
      links.push_back({run.key, run.queueing ? std::optional(run.queueing->since) : std::nullopt});
    }
  } else {
    links.push_back({end.key});
  }

  // What came before a failure is not why its consumers wait. Runs that took no time could lead
  // round a loop.
  const bool has_cause = end.expected && end.is_stuck;
  absl::flat_hash_set<store::RunKey> followed;
  while (!has_cause && followed.size() < max_followed && followed.insert(links.back().key).second) {
    const std::optional<store::RunKey> producer = follow_record(links.back());
    if (producer && !followed.contains(*producer)) {
      links.push_back({*producer});
    }
  }
  std::ranges::reverse(links);

  const std::size_t left_out = links.size() - std::min(links.size(), 2 * shown_at_each_end);
  CriticalPath path{reason};
  for (std::size_t index = 0; index < links.size() - left_out; ++index) {
    const Link& link = links[index < shown_at_each_end ? index : index + left_out];
    path.steps.push_back({run_of(link.key), link.ready, index == shown_at_each_end ? left_out : 0});
  }
  return path;
}

// This finds when a run was ready, and gives the producer that it had waited for until then. There
// is none if the run fell due, or was set back, only after its producers had ended.
std::optional<store::RunKey> TimelineReader::follow_record(Link& link) {
  const std::optional<store::Record> record = store_.find(link.key);
  const std::optional<plan::Run> run = record ? catalog_.run_of(*record) : std::nullopt;
  if (!run) {
    return std::nullopt;
  }

  const std::optional<store::Time> start = run_of(*record).start;
  if (!start) {
    return std::nullopt;
  }

  graph_.select({&*run, 1});
  const scheduler::NodeId id = graph_.find(link.key).value();
  graph_.link(id);

  // What is registered by hand may start before it is due.
  const store::Time due = scheduler::due_time(catalog_.plan(*run), catalog_.local(*run));
  const std::optional<store::Time> free =
      std::max(record->progress.entered, due <= *start ? std::optional(due) : std::nullopt);

  const std::optional<scheduler::NodeId> producer = last_producer_by(graph_, id, *start);
  const std::optional<store::Time> made =
      producer ? graph_[*producer].progress().finished : std::nullopt;

  if (record->progress.state != store::State::Waiting) {
    link.ready = std::max({free, made, record->progress.arrived});
  }
  return producer && made >= free ? std::optional(graph_[*producer].key) : std::nullopt;
}

}  // namespace pwc::operations
