#include "runtime/scheduler/catalog.h"

#include <algorithm>
#include <iterator>

#include "runtime/plan/evaluate.h"
#include "runtime/scheduler/catalog_parts.h"

namespace pwc::scheduler {
namespace {

// The same jobs, on every day of the years before the project's dates.
plan::Plan before_range(plan::Plan plan) {
  constexpr time::Day ten_years = 3653;
  plan.dates = {plan.dates.first - ten_years, plan.dates.first - 1};

  for (std::size_t index = 0; index < plan.schedules.size(); ++index) {
    plan::Schedule& schedule = plan.schedules[static_cast<plan::ScheduleId>(index)];
    if (auto* daily = std::get_if<plan::Daily>(&schedule)) {
      daily->days = time::DaySet(plan.dates);
    }
  }
  return plan;
}

}  // namespace

Catalog::Catalog(const plan::Plan& plan) : parts_(std::make_unique<Parts>()) {
  lend({}, plan);
}

Catalog::Catalog(store::Store& store, const Release* release)
    : store_(&store), roster_(store), parts_(std::make_unique<Parts>()) {
  add_parts();
  if (release != nullptr) {
    lend(store.find_plan(release->file).value_or(store::PlanId()), release->plan);
  }
}

Catalog::Catalog(store::Store* store, Roster roster, store::PlanId id, const plan::Plan& plan)
    : store_(store), roster_(std::move(roster)), parts_(std::make_unique<Parts>()) {
  add_parts();
  lend(id, plan);
}

Catalog::~Catalog() = default;

void Catalog::add_parts() {
  for (const JobRecord& job : roster_.jobs()) {
    Part& part = parts_->by_id[job.plan];
    part.id = job.plan;

    // Beside a draft, any other plan of the project may be an earlier one. Beside a part, the other
    // parts are none.
    if (job.has_left() || job.part.empty()) {
      const time::Day date = job.last_date.value_or(store::all_dates.last);
      time::Day& last = parts_->former[job.project].try_emplace(job.plan, date).first->second;
      last = std::max(last, date);
    }
    if (!job.has_left()) {
      part.some_job = &job;
    }
  }

  if (store_ != nullptr) {
    for (const store::PlanId id : store_->plans_in_use()) {
      parts_->by_id[id].is_in_use = true;
    }
  }
}

void Catalog::lend(store::PlanId id, const plan::Plan& plan) {
  Part& part = parts_->by_id[id];
  part.id = id;
  part.plan = {std::shared_ptr<void>(), &plan};
  part.is_in_use = true;
  has_own_plan_ = true;
  number_jobs(part);
}

void Catalog::load(Part& part) {
  if (!part.plan) {
    part.plan = std::make_shared<const plan::Plan>(stored_plan(*store_, part.id));
    number_jobs(part);
  }
}

void Catalog::number_jobs(Part& part) {
  const plan::Plan& plan = *part.plan;
  part.offset = entries_.size();

  for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
    const auto id = static_cast<plan::JobId>(index);
    const JobRecord* job = roster_.job(plan.expressions.strings[plan.jobs[id].name]);
    const bool is_current = job == nullptr || (job->plan == part.id && !job->has_left());
    entries_.push_back({&part.plan, id, &part, job, is_current});
  }
}

const std::vector<plan::JobId>& Catalog::templates_in(Part& part, const std::string& job) {
  static const std::vector<plan::JobId> none;

  load(part);
  const plan::Plan& plan = *part.plan;

  auto& templates = part.templates_by_name;
  if (templates.empty()) {
    for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
      const auto id = static_cast<plan::JobId>(index);
      templates[plan.expressions.strings[plan.jobs[id].name]].push_back(part.number_of(id));
    }
  }

  const auto named = templates.find(job);
  return named == templates.end() ? none : named->second;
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
  const JobRecord* known = roster_.job(record.job);
  if (known != nullptr && known->has_left()) {
    return std::nullopt;
  }

  Part& part = parts_->by_id[known != nullptr ? known->plan : store::PlanId()];
  if (known == nullptr && !part.plan) {
    return std::nullopt;
  }

  for (const plan::JobId id : templates_in(part, record.job)) {
    const plan::Plan& plan = *part.plan;

    // An action's date moves with the project's zone.
    const bool is_action = action({id}) != nullptr;
    const time::Day day = is_action ? plan.zone.day_at(record.key.slot) : record.date;
    const plan::Schedule& schedule = plan.schedules[job({id}).schedule];

    for (const plan::Moment& moment : plan::runs_on(schedule, {day, day}, plan.zone)) {
      if (is_action ? moment.time == record.key.slot : key({id, moment}) == record.key) {
        return plan::Run{id, moment};
      }
    }
  }
  return std::nullopt;
}

std::vector<plan::Run> Catalog::runs_on(time::Day day) {
  std::vector<plan::Run> runs;

  for (auto& [id, part] : parts_->by_id) {
    if (part.some_job == nullptr) {
      continue;
    }

    load(part);
    const std::vector<plan::Run> more = part.renumbered(plan::runs_on(*part.plan, {day, day}));
    runs.insert(runs.end(), more.begin(), more.end());
  }
  return only_current(std::move(runs));
}

std::vector<plan::Run> Catalog::only_current(std::vector<plan::Run> runs) const {
  std::erase_if(runs, [&](const plan::Run& run) { return !is_current(run); });
  return runs;
}

bool Catalog::use_plan_of(const JobRecord& job) {
  return !std::exchange(parts_->by_id.at(job.plan).is_in_use, true);
}

void Catalog::use_plans_of(const Catalog& other) {
  for (auto& [id, part] : parts_->by_id) {
    const auto same = other.parts_->by_id.find(id);
    part.is_in_use =
        part.is_in_use || (same != other.parts_->by_id.end() && same->second.is_in_use);
  }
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

std::vector<plan::Run> Catalog::producers_before_range(const plan::Need& need,
                                                       const plan::Run& consumer) {
  Part& part = *entry(consumer).part;
  if (!part.earlier_producers) {
    part.earlier_plan = before_range(*part.plan);
    part.earlier_producers.emplace(part.earlier_plan);
  }

  const time::Day first = part.plan->dates.first;
  std::vector<plan::Run> runs = part.earlier_producers->of(need.name, first - 1);
  std::erase_if(runs, [&](const plan::Run& run) { return run.moment.day >= first; });
  return part.renumbered(std::move(runs));
}

std::string id_of(const plan::Plan& plan, const plan::Run& run) {
  // An id is seldom much longer than its job's name, so it need not grow piece by piece.
  constexpr std::size_t room_for_time = 8;
  const plan::Job& job = plan.jobs[run.job];

  std::string text;
  text.reserve(plan.expressions.strings[job.name].size() + room_for_time);
  plan::append_text(text, plan.expressions, job.id, run.moment);
  return text;
}

store::RunKey key_of(const plan::Plan& plan, const plan::Run& run) {
  const plan::Job& job = plan.jobs[run.job];

  if (std::holds_alternative<plan::Action>(job.work)) {
    return {run.moment.time, plan.expressions.strings[job.name]};
  }
  return {run.moment.day * time::seconds_per_day, id_of(plan, run)};
}

}  // namespace pwc::scheduler
