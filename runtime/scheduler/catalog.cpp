#include "runtime/scheduler/catalog.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/plan_file.h"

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

// One plan. Each index is built on first use: most ticks need none.
struct Catalog::Part {
  // Null until it is read, by the name of a job that it defines.
  std::shared_ptr<const plan::Plan> plan;
  std::string some_job;

  bool is_in_use = false;

  // The catalog's number for its first job.
  std::size_t offset = 0;

  absl::flat_hash_map<std::string_view, std::vector<plan::JobId>> templates_by_name;
  std::optional<plan::Producers> producers;

  plan::Plan earlier_plan;
  std::optional<plan::Producers> earlier_producers;

  plan::JobId number_of(plan::JobId id) const {
    return static_cast<plan::JobId>(offset + plan::index_of(id));
  }

  std::vector<plan::Run> renumbered(std::vector<plan::Run> runs) const {
    for (plan::Run& run : runs) {
      run.job = number_of(run.job);
    }
    return runs;
  }
};

struct Catalog::Parts {
  std::map<store::PlanId, Part> by_id;

  // Only for a store's.
  absl::flat_hash_map<std::string, Part*> by_job;
};

Catalog::Catalog(const plan::Plan& plan) : parts_(std::make_unique<Parts>()) {
  Part& part = parts_->by_id[{}];
  part.plan = {std::shared_ptr<void>(), &plan};
  part.is_in_use = true;
  number_jobs(part);
}

Catalog::Catalog(store::Store& store) : store_(&store), parts_(std::make_unique<Parts>()) {
  for (store::JobRecord& job : store.jobs()) {
    Part& part = parts_->by_id[job.plan];
    part.some_job = job.name;
    parts_->by_job.emplace(std::move(job.name), &part);
  }

  for (const store::PlanId id : store.plans_in_use()) {
    Part& part = parts_->by_id[id];
    part.is_in_use = true;
    load(part);
  }
}

Catalog::~Catalog() = default;

void Catalog::load(Part& part) {
  if (part.plan) {
    return;
  }

  part.plan = std::make_shared<const plan::Plan>(stored_plan(*store_, part.some_job));
  number_jobs(part);
}

void Catalog::number_jobs(Part& part) {
  const plan::Plan& plan = *part.plan;
  part.offset = entries_.size();

  for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
    const auto id = static_cast<plan::JobId>(index);
    const bool is_current = part_of(plan.expressions.strings[plan.jobs[id].name]) == &part;
    entries_.push_back({&part.plan, id, &part, is_current});
  }
}

Catalog::Part* Catalog::part_of(const std::string& job) const {
  if (store_ == nullptr) {
    return &parts_->by_id.begin()->second;
  }

  const auto found = parts_->by_job.find(job);
  return found == parts_->by_job.end() ? nullptr : found->second;
}

const plan::Batch* Catalog::batch(const plan::Run& run) const {
  return std::get_if<plan::Batch>(&job(run).work);
}

const plan::Action* Catalog::action(const plan::Run& run) const {
  return std::get_if<plan::Action>(&job(run).work);
}

const std::string& Catalog::job_name(const plan::Run& run) const {
  return plan(run).expressions.strings[job(run).name];
}

std::string Catalog::id(const plan::Run& run) const {
  // An id is seldom much longer than its job's name, so it need not grow piece by piece.
  constexpr std::size_t room_for_time = 8;

  std::string text;
  text.reserve(job_name(run).size() + room_for_time);
  plan::append_text(text, plan(run).expressions, job(run).id, run.moment);
  return text;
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
  Part* part = part_of(record.job);
  if (part == nullptr) {
    return std::nullopt;
  }

  load(*part);
  const plan::Plan& plan = *part->plan;

  auto& templates = part->templates_by_name;
  if (templates.empty()) {
    for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
      const auto id = static_cast<plan::JobId>(index);
      templates[plan.expressions.strings[plan.jobs[id].name]].push_back(part->number_of(id));
    }
  }

  const auto named = templates.find(record.job);
  if (named == templates.end()) {
    return std::nullopt;
  }

  for (const plan::JobId id : named->second) {
    // An action's date moves with the project's zone.
    const bool is_action = action({id}) != nullptr;
    const plan::Day day = is_action ? plan.zone.day_at(record.key.slot) : record.date;
    const plan::Schedule& schedule = plan.schedules[job({id}).schedule];

    for (const plan::Moment& moment : plan::runs_on(schedule, {day, day}, plan.zone)) {
      if (is_action ? moment.time == record.key.slot : key({id, moment}) == record.key) {
        return plan::Run{id, moment};
      }
    }
  }
  return std::nullopt;
}

std::vector<plan::Run> Catalog::runs_on(plan::Day day) {
  std::vector<plan::Run> runs;

  for (auto& [id, part] : parts_->by_id) {
    load(part);
    const std::vector<plan::Run> more = part.renumbered(plan::runs_on(*part.plan, {day, day}));
    runs.insert(runs.end(), more.begin(), more.end());
  }
  return only_current(std::move(runs));
}

std::vector<plan::Run> Catalog::only_current(std::vector<plan::Run> runs) const {
  std::erase_if(runs, [&](const plan::Run& run) { return !entry(run).is_current; });
  return runs;
}

std::vector<const plan::Plan*> Catalog::plans_in_use() const {
  std::vector<const plan::Plan*> plans;
  for (const auto& [id, part] : parts_->by_id) {
    if (part.is_in_use) {
      plans.push_back(part.plan.get());
    }
  }
  return plans;
}

bool Catalog::is_in_use(const std::string& job) const {
  const Part* part = part_of(job);
  return part != nullptr && part->is_in_use;
}

std::vector<plan::Need> Catalog::needs(const plan::Run& run) const {
  std::vector<plan::Need> all;
  all.reserve(job(run).needs.size());

  for (std::size_t index = 0; index < job(run).needs.size(); ++index) {
    std::ranges::move(plan::needs_of(plan(run), local(run), index), std::back_inserter(all));
  }
  return all;
}

plan::Producers& Catalog::producers_in(Part& part) {
  if (!part.producers) {
    load(part);
    part.producers.emplace(*part.plan);
  }
  return *part.producers;
}

std::vector<plan::Run> Catalog::producers(const plan::Need& need, const plan::Run& consumer) {
  Part& part = *entry(consumer).part;
  return part.renumbered(producers_in(part).awaited_by(local(consumer), need));
}

// Another plan may know other name nodes and flags, so it is also asked as it would read the need.
std::vector<plan::Run> Catalog::foreign_producers(Part& part, const plan::Need& need,
                                                  plan::Day day) {
  plan::Producers& producers = producers_in(part);
  const auto name_there = [&](const std::string& path, const plan::DoneFlag& flag) {
    return plan::product_name(part.plan->naming, "", path, flag);
  };

  const plan::DoneFlag& flag = need.name.done_flag;
  std::set<plan::ProductName> names{need.name, name_there(need.as_written(), flag)};
  if (flag && !flag->empty()) {
    names.insert(name_there(plan::flag_path(need.name.text, *flag), std::nullopt));
  }

  std::vector<plan::Run> runs;
  for (const plan::ProductName& name : names) {
    const std::vector<plan::Run> more = producers.of(name, day);
    if (more.size() > runs.size()) {
      runs = more;
    }
  }
  return only_current(part.renumbered(std::move(runs)));
}

std::vector<plan::Run> Catalog::producers_before_range(const plan::Need& need,
                                                       const plan::Run& consumer) {
  Part& part = *entry(consumer).part;
  if (!part.earlier_producers) {
    part.earlier_plan = before_range(*part.plan);
    part.earlier_producers.emplace(part.earlier_plan);
  }

  const plan::Day first = part.plan->dates.first;
  std::vector<plan::Run> runs = part.earlier_producers->of(need.name, first - 1);
  std::erase_if(runs, [&](const plan::Run& run) { return run.moment.day >= first; });
  return part.renumbered(std::move(runs));
}

std::vector<plan::Run> Catalog::other_producers(const plan::Need& need, const plan::Run& consumer) {
  std::vector<plan::Run> runs;

  for (auto& [id, part] : parts_->by_id) {
    if (part.is_in_use && &part != entry(consumer).part) {
      const std::vector<plan::Run> more = foreign_producers(part, need, consumer.moment.day);
      runs.insert(runs.end(), more.begin(), more.end());
    }
  }
  return runs;
}

std::vector<plan::Run> Catalog::nearest_producers(const plan::Need& need,
                                                  const plan::Run& consumer) {
  for (auto part = parts_->by_id.rbegin(); part != parts_->by_id.rend(); ++part) {
    if (&part->second == entry(consumer).part) {
      continue;
    }

    std::vector<plan::Run> runs = foreign_producers(part->second, need, consumer.moment.day);
    if (!runs.empty()) {
      return runs;
    }
  }
  return {};
}

plan::Plan stored_plan(store::Store& store, const std::string& job) {
  try {
    return plan::decode_plan(store.plan_of(job).value_or(""));
  } catch (const plan::PlanError& error) {
    throw store::StoreError(
        fmt::format("cannot use the plan that the store keeps for {}: {}", job, error.what()));
  }
}

std::vector<std::string_view> job_names(const plan::Plan& plan) {
  absl::flat_hash_set<std::string_view> seen;
  std::vector<std::string_view> names;

  for (const plan::Job& job : plan.jobs) {
    const std::string_view name = plan.expressions.strings[job.name];
    if (seen.insert(name).second) {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace pwc::scheduler
