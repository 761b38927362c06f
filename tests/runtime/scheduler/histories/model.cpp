#include "tests/runtime/scheduler/histories/model.h"

#include <algorithm>

namespace pwc::scheduler::testing {
namespace {

// No job's start is later than this after its date.
constexpr Day longest_delay = 4;

bool holds_job(const Sources& sources, const std::string& name) {
  return std::ranges::any_of(sources.jobs_by_table,
                             [&](const auto& entry) { return entry.second.name == name; });
}

bool depends_on(const Sources& sources, int table, int upstream) {
  std::set<int> reached{table};
  for (std::size_t known = 0; std::exchange(known, reached.size()) != reached.size();) {
    for (const int consumer : std::set(reached)) {
      for (const auto& [needed, days_back] : sources.jobs_by_table.at(consumer).needs) {
        reached.insert(needed);
      }
    }
  }
  return reached.contains(upstream);
}

}  // namespace

void require(bool holds, const std::string& otherwise) {
  if (!holds) {
    throw Violation(otherwise);
  }
}

std::string id_of(const RunName& run) {
  return run.first + "_" + time::format_date(run.second);
}

Day date_at(Time time) {
  return store::to_instant(time) / time::seconds_per_day;
}

void Model::define(const Sources& sources, const std::optional<std::string>& only) {
  for (const auto& [table, source] : sources.jobs_by_table) {
    const auto [entry, is_new] = jobs_.try_emplace(source.name);
    Job& job = entry->second;
    if (!is_new && only && only != source.name) {
      continue;
    }

    const bool is_newly_suspended = source.is_suspended && !is_new && !job.source().is_suspended;
    job.sources = sources;
    job.table = table;
    job.has_left = false;

    for (auto& [name, run] : runs_) {
      if (name.first == source.name && run.state <= State::Running) {
        run.is_requested = run.is_requested && !is_newly_suspended;
      }
    }
  }

  if (deployed_version_ && (only || deployed_version_ == sources.version)) {
    return;
  }

  deployed_version_ = sources.version;
  for (auto& [name, job] : jobs_) {
    const bool leaves = !job.has_left && !holds_job(sources, name);
    const auto successor = sources.jobs_by_table.find(job.table);
    if (leaves && job.is_paused && successor != sources.jobs_by_table.end() &&
        !holds_job(job.sources, successor->second.name)) {
      job.is_paused = false;
      jobs_.at(successor->second.name).is_paused = true;
    }

    job.has_left = !holds_job(sources, name);
    job.is_ticked = job.is_ticked && !job.has_left;
  }
}

void Model::add(const RunName& name) {
  const bool is_suspended = jobs_.at(name.first).source().is_suspended;
  runs_.try_emplace(name, Run{is_suspended ? State::Suspended : State::Waiting});
}

std::set<RunName> Model::enter(const Sources& sources, time::DateRange dates,
                               const std::optional<std::string>& only) {
  define(sources, only);
  first_date_ = first_date_.value_or(dates.first);

  std::set<RunName> names;
  for (const auto& [table, source] : sources.jobs_by_table) {
    if (only && only != source.name) {
      continue;
    }

    if (Job& job = jobs_.at(source.name); !job.first_date && !job.begins_after) {
      job.first_date = dates.first;
    }
    for (Day date = dates.first; date <= dates.last; ++date) {
      add(*names.emplace(source.name, date).first);
    }
  }
  return names;
}

// A run is registered once it is due, or once the date after its own is over.
void Model::tick(const Sources& sources, Time now) {
  define(sources, std::nullopt);

  const Day first_ticked_date = first_ticked_date_.value_or(date_at(now) - 1);
  first_ticked_date_ = first_ticked_date;
  first_date_ = first_date_.value_or(first_ticked_date);

  for (const auto& [table, source] : sources.jobs_by_table) {
    Job& job = jobs_.at(source.name);
    const bool joins = !std::exchange(job.is_ticked, true);
    job.joined = joins ? last_tick_ : job.joined;

    if (!job.first_date && !job.begins_after) {
      job.begins_after = last_tick_;
      job.first_date = last_tick_ ? std::nullopt : first_ticked_date_;
    }

    for (Day date = first_ticked_date; date <= date_at(now); ++date) {
      const RunName name(source.name, date);
      const auto is_covered = [&](Time time) {
        return due_time(name) <= time || date < date_at(time) - 1;
      };

      const bool is_new = joins || !last_tick_ || !is_covered(*last_tick_);
      const bool is_pruned = !runs_.contains(name) && has_succeeded(name) == true;
      if (is_covered(now) && is_new && due_time(name) > job.joined && !is_pruned) {
        add(name);
      }
    }
  }
  last_tick_ = now;
}

void Model::rewind(Time now) {
  for (const auto& [name, run] : std::map(runs_)) {
    const bool is_untouched = !run.started && !run.is_requested && run.state != State::Succeeded;
    const bool is_in_range = name.second >= date_at(now) - longest_delay && last_tick_ &&
                             name.second <= date_at(*last_tick_);

    if (jobs_.at(name.first).is_ticked && is_in_range && due_time(name) > now &&
        (run.started > now || is_untouched)) {
      remove(name);
    }
  }

  // Each job goes on as if it joined now, but for those that have begun since their last runs.
  last_tick_ = now;
  for (const auto& [name, job] : jobs_) {
    for (Day date = date_at(now) - longest_delay; job.is_ticked && date < date_at(now) - 1;
         ++date) {
      const RunName run(name, date);
      if (date >= first_ticked_date_ && due_time(run) > now && has_succeeded(run) != true) {
        add(run);
      }
    }
  }
}

void Model::set_state(const RunName& name, State state) {
  runs_.at(name) = {.state = state, .is_requested = true};
}

void Model::remove(const RunName& name) {
  runs_.erase(name);
  removed_[name] = false;
}

void Model::prune(Day date) {
  std::erase_if(runs_, [&](const auto& entry) {
    const auto& [name, run] = entry;
    const bool is_success = run.state == State::Succeeded;
    const bool goes = name.second == date &&
                      (is_success || (has_left(name.first) && run.state != State::Running));
    if (goes) {
      removed_[name] = is_success;
    }
    return goes;
  });
}

bool Model::is_held(const RunName& name) const {
  const Run& run = runs_.at(name);
  return run.state == State::Waiting && !run.is_requested &&
         jobs_.at(name.first).source().is_suspended;
}

std::optional<std::string> Model::reason_to_wait(const RunName& name, Driver driver,
                                                 Time now) const {
  if (!runs_.contains(name) || runs_.at(name).state != State::Waiting || is_held(name)) {
    return "it is not waiting";
  }

  const Job& job = jobs_.at(name.first);
  if (job.has_left) {
    return "its job has left";
  }

  if (job.is_paused) {
    return "its job is paused";
  }
  if (is_kept_out(name)) {
    return "its pool is full";
  }

  const bool heeds_clock =
      driver == Driver::Tick || (driver == Driver::Worker && job.source().start_after);
  if (heeds_clock && due_time(name) > now) {
    return "it is not due";
  }

  for (const auto& [table, days_back] : job.source().needs) {
    if (!is_met(name, table, name.second - days_back)) {
      return "it lacks " + id_of({"table" + std::to_string(table), name.second - days_back});
    }
  }
  return std::nullopt;
}

bool Model::is_in_pool(const RunName& name) const {
  const Job& job = jobs_.at(name.first);
  return job.sources.pool_size > 0 && job.table % 2 == 1;
}

bool Model::is_kept_out(const RunName& name) const {
  const auto holds_place = [&](const auto& entry) {
    return entry.second.state == State::Running && jobs_.at(entry.first.first).table % 2 == 1;
  };
  return is_in_pool(name) &&
         std::ranges::count_if(runs_, holds_place) >= jobs_.at(name.first).sources.pool_size;
}

std::optional<bool> Model::has_succeeded(const RunName& name) const {
  if (runs_.contains(name)) {
    return runs_.at(name).state == State::Succeeded;
  }
  return removed_.contains(name) ? std::optional(removed_.at(name)) : std::nullopt;
}

bool Model::is_met(const RunName& consumer, int table, Day date) const {
  const Job& job = jobs_.at(consumer.first);
  const RunName producer(job.sources.jobs_by_table.at(table).name, date);

  // The jobs that make the table under other names.
  std::optional<bool> is_made_otherwise;
  for (const auto& [name, other] : jobs_) {
    const RunName run(name, date);
    if (other.table != table || name == producer.first) {
      continue;
    }

    if (!other.has_left && runs_.contains(run) && runs_.at(run).state != State::Succeeded) {
      return false;
    }
    is_made_otherwise = std::max(is_made_otherwise, has_succeeded(run));
  }

  if (const std::optional<bool> outcome = has_succeeded(producer)) {
    return *outcome;
  }
  if (is_made_otherwise) {
    return *is_made_otherwise;
  }
  return (date < first_date_ && date < consumer.second) ||
         (is_before_its_job(producer, consumer) && depends_on(job.sources, table, job.table));
}

bool Model::is_before_its_job(const RunName& producer, const RunName& consumer) const {
  const Job& job = jobs_.at(producer.first);
  const bool is_earlier = producer.second < consumer.second;

  if (job.begins_after) {
    return due_time(producer) <= *job.begins_after &&
           (is_earlier || due_time(consumer) > *job.begins_after);
  }
  return is_earlier && (!job.first_date || producer.second < *job.first_date);
}

Time Model::due_time(const RunName& name) const {
  return store::to_time(name.second * time::seconds_per_day) +
         jobs_.at(name.first).source().start_after.value_or(std::chrono::days(1));
}

}  // namespace pwc::scheduler::testing
