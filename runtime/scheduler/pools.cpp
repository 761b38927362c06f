#include "runtime/scheduler/pools.h"

#include <algorithm>

namespace pwc::scheduler {
namespace {

bool is_reservation(const Progress& progress) {
  return progress.state == State::Waiting && progress.owner != store::Owner::Nobody;
}

}  // namespace

void Pools::watch() {
  if (std::exchange(is_watching_, true) || store_ == nullptr) {
    return;
  }

  for (const Record& record : store_->running()) {
    note(record);
  }
  for (const Record& record : store_->reserved()) {
    note(record);
  }
  drop_dead_reservations();
}

std::vector<PoolId> Pools::note(const Record& record) {
  std::vector<PoolId> changed;
  if (!is_watching_) {
    return changed;
  }

  forget(running_, record.row, changed);
  forget(reservations_, record.row, changed);

  const bool is_running = record.progress.state == State::Running;
  if (is_running || is_reservation(record.progress)) {
    (is_running ? running_ : reservations_).emplace(record.row, record);
    count(record, 1, changed);
  }
  return changed;
}

std::vector<PoolId> Pools::drop_dead_reservations() {
  std::vector<PoolId> changed;

  for (auto next = reservations_.begin(); next != reservations_.end();) {
    const Record& record = next++->second;
    if (!store_->is_alive(record.progress.owner)) {
      forget(reservations_, record.row, changed);
    }
  }
  return changed;
}

void Pools::forget(std::map<RowId, Record>& records, RowId row, std::vector<PoolId>& changed) {
  if (const auto known = records.extract(row)) {
    count(known.mapped(), -1, changed);
  }
}

void Pools::count(const Record& record, int change, std::vector<PoolId>& changed) {
  const auto room_in = [&](PoolId id) {
    return std::pair(has_room(id, /*gives_way=*/false), has_room(id, /*gives_way=*/true));
  };

  std::vector<PoolId> pools = matching(record);
  if (const bool is_action = record.key.name == record.job; is_action) {
    pools.push_back(coordinators_pool(record.job));
  }

  for (const PoolId id : pools) {
    const auto before = room_in(id);
    count_in(id, record.progress, change);
    if (room_in(id) != before) {
      changed.push_back(id);
    }
  }
}

void Pools::count_in(PoolId id, const Progress& progress, int change) {
  Pool& pool = pools_[id];
  const bool is_running = progress.state == State::Running;

  (is_running ? pool.running : pool.reserved) += change;
  pool.backfills += is_running && progress.gives_way ? change : 0;
  note_contest(id);
}

void Pools::note_contest(PoolId id) {
  const Pool& pool = pools_[id];
  if (pool.reserved > 0 || (pool.backfills > 0 && pool.running >= pool.size)) {
    contested_.insert(id);
  } else {
    contested_.erase(id);
  }
}

// It counts from the first, and gets its size once an action is ready.
PoolId Pools::coordinators_pool(const std::string& job) {
  const auto [entry, is_new] = pools_by_coordinator_.try_emplace(job);
  if (is_new) {
    entry->second = pools_.add({});
  }
  return entry->second;
}

PoolId Pools::of_coordinator(const std::string& job, std::int64_t concurrency) {
  watch();

  const PoolId id = coordinators_pool(job);
  pools_[id].size = concurrency < 0 ? INT64_MAX : concurrency;
  note_contest(id);
  return id;
}

// The parts that Patriot's commands register come from one pwc.toml, but unless that names their
// project, each begins one of its own.
store::ProjectId Pools::scope_of(const JobRecord& job) const {
  const ProjectRecord& project = job_table_.project(job.project);
  const bool is_loose_part = !job.part.empty() && project.name.empty() && !project.tick;
  return is_loose_part ? store::ProjectId() : job.project;
}

void Pools::Table::add_matches(std::string_view id, std::vector<PoolId>& matches) const {
  for (const std::size_t position : patterns.candidates(id)) {
    const PoolId pool = pools_by_pattern[position];
    if (plan::matches_pattern(*(patterns.begin() + static_cast<std::ptrdiff_t>(position)), id) &&
        std::ranges::count(matches, pool) == 0) {
      matches.push_back(pool);
    }
  }
}

const Pools::Table& Pools::table_of(const JobRecord& job, const plan::Plan& plan) {
  watch();

  const store::ProjectId scope = scope_of(job);
  const auto [entry, is_new] = tables_by_scope_[scope].try_emplace(&plan);
  Table& table = entry->second;
  if (!is_new) {
    return table;
  }

  std::vector<std::string> patterns;
  for (const plan::Pool& definition : plan.pools) {
    table.pools.push_back(pools_.add({&definition, job.project, definition.size}));
    patterns.insert(patterns.end(), definition.patterns.begin(), definition.patterns.end());
    table.pools_by_pattern.resize(patterns.size(), table.pools.back());
  }
  table.patterns = plan::Patterns(std::move(patterns));

  for (const auto* records : {&running_, &reservations_}) {
    for (const auto& [row, record] : *records) {
      for (const PoolId id : matching(record)) {
        if (std::ranges::binary_search(table.pools, id)) {
          count_in(id, record.progress, 1);
        }
      }
    }
  }
  return table;
}

PoolSet Pools::of(const PlanCatalog& catalog, const plan::Run& run) {
  const plan::Plan& plan = catalog.plan(run);
  if (plan.pools.empty()) {
    return PoolSet::None;
  }

  std::vector<PoolId> matches;
  table_of(catalog.job_record(run), plan).add_matches(catalog.id(run), matches);
  std::ranges::sort(matches);

  const auto [entry, is_new] =
      set_numbers_.try_emplace(matches, static_cast<PoolSet>(sets_.size()));
  if (is_new) {
    sets_.push_back(std::move(matches));
  }
  return entry->second;
}

std::vector<PoolId> Pools::all_of(const JobRecord& job, const plan::Plan& plan) {
  return plan.pools.empty() ? std::vector<PoolId>() : table_of(job, plan).pools;
}

std::vector<PoolId> Pools::matching(const Record& record) const {
  const JobRecord* job = job_table_.job(record.job);
  const auto tables =
      job == nullptr ? tables_by_scope_.end() : tables_by_scope_.find(scope_of(*job));

  std::vector<PoolId> matches;
  if (tables != tables_by_scope_.end()) {
    for (const auto& [plan, table] : tables->second) {
      table.add_matches(record.id, matches);
    }
  }
  return matches;
}

bool Pools::has_room(PoolId id, bool gives_way) const {
  const Pool& pool = pools_[id];
  return pool.running + (gives_way ? pool.reserved : 0) < pool.size;
}

bool Pools::has_room(PoolSet set, bool gives_way) const {
  return std::ranges::all_of(members(set), [&](PoolId id) { return has_room(id, gives_way); });
}

std::int64_t Pools::room_without_backfills(PoolId id) const {
  const Pool& pool = pools_[id];
  return pool.size - pool.running + pool.backfills;
}

PoolUse Pools::use_of(PoolId id) const {
  const Pool& pool = pools_[id];

  const auto ids_among = [&](const std::map<RowId, Record>& records) {
    std::vector<std::string> ids;
    for (const auto& [row, record] : records) {
      if (pool.definition->holds(record.id) && std::ranges::count(matching(record), id) > 0) {
        ids.push_back(record.id);
      }
    }
    return ids;
  };
  return {pool.project, pool.definition->name, pool.size, ids_among(running_),
          ids_among(reservations_)};
}

std::vector<PoolId> Pools::full_pools(PoolSet set, bool gives_way) const {
  std::vector<PoolId> full;
  for (const PoolId id : members(set)) {
    if (!has_room(id, gives_way)) {
      full.push_back(id);
    }
  }
  return full;
}

}  // namespace pwc::scheduler
