#include "runtime/scheduler/catalog.h"

#include <algorithm>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/producers.h"

namespace pwc::scheduler {
namespace {

// The same jobs, on every day of the years before the project's dates.
plan::Plan before_range(plan::Plan plan) {
  constexpr plan::Day ten_years = 3653;
  plan.dates = {plan.dates.first - ten_years, plan.dates.first - 1};

  for (std::size_t index = 0; index < plan.schedules.size(); ++index) {
    plan::Schedule& schedule = plan.schedules[static_cast<plan::ScheduleId>(index)];
    if (auto* daily = std::get_if<plan::Daily>(&schedule)) {
      daily->days = plan::DaySet(plan.dates);
    }
  }
  return plan;
}

}  // namespace

// Each is built on first use: most ticks need none.
struct Catalog::Indexes {
  absl::flat_hash_map<std::string_view, std::vector<plan::JobId>> templates_by_name;
  std::optional<plan::Producers> producers;

  plan::Plan earlier_plan;
  std::optional<plan::Producers> earlier_producers;
};

Catalog::Catalog(const plan::Plan& plan) : plan_(plan), indexes_(std::make_unique<Indexes>()) {}

Catalog::~Catalog() = default;

const plan::Batch* Catalog::batch(const plan::Run& run) const {
  return std::get_if<plan::Batch>(&job(run).work);
}

const plan::Action* Catalog::action(const plan::Run& run) const {
  return std::get_if<plan::Action>(&job(run).work);
}

const std::string& Catalog::job_name(const plan::Run& run) const {
  return plan_.expressions.strings[job(run).name];
}

std::string Catalog::id(const plan::Run& run) const {
  return plan::render(plan_.expressions, job(run).id, run.moment);
}

store::RunKey Catalog::key(const plan::Run& run) const {
  if (action(run) != nullptr) {
    return {run.moment.time, job_name(run)};
  }
  return {run.moment.day * plan::seconds_per_day, id(run)};
}

store::Progress Catalog::first_progress(const plan::Run& run) const {
  const plan::Batch* work = batch(run);

  if (work != nullptr && work->state == plan::Batch::State::Skip) {
    return {.state = store::State::Succeeded, .note = "its source says `skip`"};
  }
  if (work != nullptr && work->state == plan::Batch::State::Suspend) {
    return {.state = store::State::Suspended, .note = "its source says `suspend`"};
  }
  return {};
}

store::Record Catalog::record(const plan::Run& run) const {
  store::Record record{.key = key(run),
                       .job = job_name(run),
                       .date = run.moment.day,
                       .progress = first_progress(run)};
  record.id = batch(run) != nullptr ? record.key.name : id(run);
  return record;
}

std::optional<plan::Run> Catalog::run_of(const store::Record& record) {
  auto& templates = indexes_->templates_by_name;
  if (templates.empty()) {
    for (std::size_t index = 0; index < plan_.jobs.size(); ++index) {
      const auto id = static_cast<plan::JobId>(index);
      templates[plan_.expressions.strings[plan_.jobs[id].name]].push_back(id);
    }
  }

  const auto named = templates.find(record.job);
  if (named == templates.end()) {
    return std::nullopt;
  }

  for (const plan::JobId id : named->second) {
    // An action's date moves with the project's zone.
    const bool is_action = action({id}) != nullptr;
    const plan::Day day = is_action ? plan_.zone.day_at(record.key.slot) : record.date;
    const plan::Schedule& schedule = plan_.schedules[plan_.jobs[id].schedule];

    for (const plan::Moment& moment : plan::runs_on(schedule, {day, day}, plan_.zone)) {
      if (is_action ? moment.time == record.key.slot : key({id, moment}) == record.key) {
        return plan::Run{id, moment};
      }
    }
  }
  return std::nullopt;
}

std::vector<std::string_view> Catalog::job_names() const {
  absl::flat_hash_set<std::string_view> seen;
  std::vector<std::string_view> names;

  for (const plan::Job& job : plan_.jobs) {
    const std::string_view name = plan_.expressions.strings[job.name];
    if (seen.insert(name).second) {
      names.push_back(name);
    }
  }
  return names;
}

std::vector<plan::Run> Catalog::producers(std::string_view product, plan::Day day) {
  if (!indexes_->producers) {
    indexes_->producers.emplace(plan_);
  }
  return indexes_->producers->of(product, day);
}

std::vector<plan::Run> Catalog::producers_before_range(std::string_view product) {
  if (!indexes_->earlier_producers) {
    indexes_->earlier_plan = before_range(plan_);
    indexes_->earlier_producers.emplace(indexes_->earlier_plan);
  }

  std::vector<plan::Run> runs = indexes_->earlier_producers->of(product, plan_.dates.first - 1);
  std::erase_if(runs, [&](const plan::Run& run) { return run.moment.day >= plan_.dates.first; });
  return runs;
}

}  // namespace pwc::scheduler
