#include "tests/runtime/scheduler/histories/process.h"

#include <algorithm>
#include <utility>

#include "compiler/backend/plan/plan_writer.h"

namespace pwc::scheduler::testing {
namespace {

// Both projects call their pools the same, and have patterns for the other's jobs too.
plan::Plan settings_of(const Sources& sources, const std::string& name) {
  plan::Plan settings{.project = name};
  if (sources.pool_size > 0) {
    settings.pools = {{"odd", sources.pool_size, {"a1*", "a3*", "b1*", "b3*"}}};
  }
  return settings;
}

Project& add_jobs(Project& project, const Sources& sources) {
  for (const auto& [table, source] : sources.jobs_by_table) {
    BatchSpec spec{
        .name = source.name,
        .products = {{"table" + std::to_string(table)}},
        .priority = sources.version,
        .state = source.is_suspended ? plan::Batch::State::Suspend : plan::Batch::State::Wait,
        .makes_its_id = false};
    for (const auto& [needed, days_back] : source.needs) {
      spec.needs.push_back({"table" + std::to_string(needed), -days_back});
    }
    if (source.start_after) {
      spec.start_after = std::chrono::seconds(*source.start_after).count();
    }
    project.add(spec);
  }
  return project;
}

}  // namespace

Build::Build(const Sources& sources, const std::string& name, const std::string& path)
    : project(settings_of(sources, name)),
      file(backend::encode_plan(add_jobs(project, sources).plan())),
      version{project.plan(), file, {"host", path}} {}

void Process::begin_run(std::shared_ptr<const Build> build, std::span<const plan::Run> runs,
                        std::set<RunName> names) {
  build_ = std::move(build);
  given_ = std::move(names);
  begin(Model::Driver::Run, {.slots = slots, .waits = false}, runs);
}

void Process::begin_tick(std::shared_ptr<const Build> build, store::ProjectId project,
                         char letter) {
  build_ = std::move(build);
  letter_ = letter;

  const auto takes = [project](const JobRecord& job) {
    return job.project == project && job.is_ticked;
  };
  begin(Model::Driver::Tick,
        {.slots = slots, .timing = Timing::Due, .waits = false, .takes = takes}, {});
}

void Process::begin_work() {
  begin(Model::Driver::Worker,
        {.timing = Timing::StartTime,
         .takes = [](const JobRecord& /*job*/) { return true; },
         .nodes = {{"node", slots}}},
        {});
}

void Process::begin(Model::Driver driver, const Policy& policy, std::span<const plan::Run> runs) {
  driver_ = driver;
  reloader_.emplace(policy, Services{scene_, *store_, *this, *this, *this},
                    InitialRuns{build_ ? &build_->version : nullptr, runs});
}

void Process::advance(bool ends_all) {
  constexpr int max_steps = 100;

  std::erase_if(jobs_, [&](const auto& entry) {
    const bool ends = ends_all || scene_.chance(0.5);
    if (ends) {
      end(entry.first, entry.second);
    }
    return ends;
  });

  int steps = 0;
  do {
    reloader_->step();
    require(!reloader_->scheduler().fault(), reloader_->scheduler().fault().value_or(""));
    require(++steps < max_steps, "the scheduler does not come to rest");
  } while (reloader_->pause() == Duration());
}

void Process::end(RowId row, const Job& job) {
  Model& model = scene_.model_of(job.name.first);
  Outcome outcome{Outcome::Kind::Stopped};

  if (!job.is_reclaimed) {
    const bool fails = scene_.chance(0.15);
    outcome.kind = fails ? Outcome::Kind::Failed : Outcome::Kind::Succeeded;
    model.at(job.name).state = fails ? State::Failed : State::Succeeded;
    scene_.from_ticks.erase(job.name);
  } else if (const auto abandoned = scene_.abandoned_attempts.find(job.name);
             abandoned != scene_.abandoned_attempts.end() && abandoned->second == job.attempt) {
    model.at(job.name).state = State::Waiting;
    scene_.abandoned_attempts.erase(abandoned);
    scene_.from_ticks.erase(job.name);
  }
  reloader_->scheduler().finished(row, outcome);
}

void Process::start(Attempt attempt) {
  const Record& record = attempt.record;
  const RunName name(record.job, record.date);
  Model& model = scene_.model_of(record.job);

  const std::optional<std::string> reason = model.reason_to_wait(name, driver_, scene_.time);
  require(!reason, record.id + " started, though " + reason.value_or(""));

  const auto& batch = std::get<plan::Batch>(attempt.plan->jobs[attempt.run.job].work);
  require(batch.priority == model.version_of(record.job), record.id + " has an old definition");

  if (driver_ == Model::Driver::Tick) {
    const auto takes_slot = [&](const RunName& other) { return is_its_business(other); };
    require(record.job.front() == letter_, record.id + " was started by another project's tick");
    require(std::cmp_less(std::ranges::count_if(scene_.from_ticks, takes_slot), slots),
            record.id + " started, though the ticks had no free slot");
    scene_.from_ticks.insert(name);
  }

  model.at(name).state = State::Running;
  model.at(name).started = scene_.time;
  jobs_[record.row] = {name, record.progress.attempt};
  ++scene_.counts["attempts"];
}

void Process::reclaim(const Record& record) {
  const RunName name(record.job, record.date);
  require(scene_.abandoned_attempts.contains(name), record.id + " was taken from a live process");
  jobs_[record.row] = {name, record.progress.attempt, /*is_reclaimed=*/true};
}

bool Process::is_its_business(const RunName& name) const {
  if (driver_ == Model::Driver::Tick) {
    return name.first.front() == letter_ && scene_.model_of(name.first).is_ticked(name.first);
  }
  return driver_ == Model::Driver::Worker || given_.contains(name);
}

bool Process::has_ended() {
  if (driver_ == Model::Driver::Worker || !reloader_->scheduler().is_done()) {
    return false;
  }

  if (!reloader_->scheduler().is_crowded_out()) {
    require_nothing_left();
  }
  return true;
}

void Process::require_nothing_left() {
  for (const Model& model : scene_.models) {
    for (const auto& [name, run] : model.runs()) {
      if (is_its_business(name) && !model.reason_to_wait(name, driver_, scene_.time) &&
          !(model.is_in_pool(name) && yields_to_reservation(name))) {
        throw Violation(id_of(name) + " could start, and was left waiting");
      }
    }
  }
}

bool Process::yields_to_reservation(const RunName& name) {
  const std::vector<Record> waiting = store_->waiting();

  const auto is_backfill = [&](const Record& record) {
    return record.id == id_of(name) && record.progress.gives_way;
  };
  const auto is_reserved = [&](const Record& record) {
    return record.job.front() == name.first.front() &&
           record.progress.owner != store::Owner::Nobody && store_->is_alive(record.progress.owner);
  };

  const bool yields =
      std::ranges::any_of(waiting, is_backfill) && std::ranges::any_of(waiting, is_reserved);
  scene_.counts["yields to a reservation"] += yields ? 1 : 0;
  return yields;
}

void Process::forget_lost_runs() {
  std::erase_if(given_, [&](const RunName& name) {
    const Model& model = scene_.model_of(name.first);
    return !model.runs().contains(name) || model.has_left(name.first);
  });
}

void Process::leave_attempts_behind() {
  for (const auto& [row, job] : jobs_) {
    if (!job.is_reclaimed) {
      scene_.abandoned_attempts[job.name] = job.attempt;
    }
  }
}

std::unique_ptr<WatchedStore> Process::take_store() {
  reloader_.reset();
  return std::move(store_);
}

}  // namespace pwc::scheduler::testing
