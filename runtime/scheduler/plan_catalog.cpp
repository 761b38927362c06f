#include "runtime/scheduler/plan_catalog.h"

#include <algorithm>
#include <iterator>

#include "runtime/plan/evaluate.h"
#include "runtime/scheduler/plan_catalog_members.h"

namespace pwc::scheduler {
namespace {

// The result has the same jobs, on every day of the years before the project's dates.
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

PlanCatalog::PlanCatalog(const plan::Plan& plan) : members_(std::make_unique<Members>()) {
  lend({}, plan);
}

PlanCatalog::PlanCatalog(store::Store& store, const PlanVersion* version, JobTable earlier_table)
    : store_(&store), job_table_(std::move(earlier_table)), members_(std::make_unique<Members>()) {
  job_table_.refresh(store);
  add_members();
  if (version != nullptr) {
    lend(store.find_plan(version->file).value_or(store::PlanId()), version->plan);
  }
}

PlanCatalog::PlanCatalog(store::Store* store, JobTable job_table, store::PlanId id,
                         const plan::Plan& plan)
    : store_(store), job_table_(std::move(job_table)), members_(std::make_unique<Members>()) {
  add_members();
  lend(id, plan);
}

PlanCatalog::~PlanCatalog() = default;

void PlanCatalog::add_members() {
  for (const JobRecord& job : job_table_.jobs()) {
    Member& member = members_->by_id[job.plan];
    member.id = job.plan;

    // Beside a draft, any other plan of the project may be an earlier one. Beside a part, the other
    // parts are none.
    if (job.has_left() || job.part.empty()) {
      const time::Day date = job.last_date.value_or(store::all_dates.last);
      time::Day& last = members_->former[job.project].try_emplace(job.plan, date).first->second;
      last = std::max(last, date);
    }
    if (!job.has_left()) {
      member.some_job = &job;
    }
  }

  if (store_ != nullptr) {
    for (const store::PlanId id : store_->plans_in_use()) {
      members_->by_id[id].is_in_use = true;
    }
  }
}

void PlanCatalog::lend(store::PlanId id, const plan::Plan& plan) {
  Member& member = members_->by_id[id];
  member.id = id;
  member.plan = {std::shared_ptr<void>(), &plan};
  member.is_in_use = true;
  has_own_plan_ = true;
  number_jobs(member);
}

void PlanCatalog::load(Member& member) {
  if (!member.plan) {
    member.plan = shared_stored_plan(*store_, member.id);
    number_jobs(member);
  }
}

std::shared_ptr<const plan::Plan> PlanCatalog::shared_plan(store::PlanId id) {
  Member& member = members_->by_id[id];
  member.id = id;
  load(member);
  return member.plan;
}

void PlanCatalog::number_jobs(Member& member) {
  const plan::Plan& plan = *member.plan;
  member.offset = entries_.size();

  for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
    const auto id = static_cast<plan::JobId>(index);
    const JobRecord* job = job_table_.job(plan.expressions.strings[plan.jobs[id].name]);
    const bool is_current = job == nullptr || (job->plan == member.id && !job->has_left());
    entries_.push_back({&member.plan, id, &member, job, is_current});
  }
}

const std::vector<plan::JobId>& PlanCatalog::templates_in(Member& member, const std::string& job) {
  static const std::vector<plan::JobId> none;

  load(member);
  const plan::Plan& plan = *member.plan;

  auto& templates = member.templates_by_name;
  if (templates.empty()) {
    for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
      const auto id = static_cast<plan::JobId>(index);
      templates[plan.expressions.strings[plan.jobs[id].name]].push_back(member.number_of(id));
    }
  }

  const auto named = templates.find(job);
  return named == templates.end() ? none : named->second;
}

const plan::Batch* PlanCatalog::batch(const plan::Run& run) const {
  return std::get_if<plan::Batch>(&job(run).work);
}

const plan::Action* PlanCatalog::action(const plan::Run& run) const {
  return std::get_if<plan::Action>(&job(run).work);
}

const std::string& PlanCatalog::job_name(const plan::Run& run) const {
  return plan(run).expressions.strings[job(run).name];
}

store::Progress PlanCatalog::first_progress(const plan::Run& run) const {
  const plan::Batch* work = batch(run);

  if (work != nullptr && work->state == plan::Batch::State::Skip) {
    return {.state = store::State::Succeeded, .note = "its source says `skip`"};
  }
  if (work != nullptr && work->state == plan::Batch::State::Suspend) {
    return {.state = store::State::Suspended, .note = "its source says `suspend`"};
  }
  return {};
}

store::Record PlanCatalog::record(const plan::Run& run) const {
  store::Record record{.key = key(run),
                       .job = job_name(run),
                       .date = run.moment.day,
                       .progress = first_progress(run)};
  record.id = batch(run) != nullptr ? record.key.name : id(run);
  return record;
}

std::optional<plan::Run> PlanCatalog::run_of(const store::Record& record) {
  const JobRecord* known = job_table_.job(record.job);
  if (known != nullptr && known->has_left()) {
    return std::nullopt;
  }

  Member& member = members_->by_id[known != nullptr ? known->plan : store::PlanId()];
  if (known == nullptr && !member.plan) {
    return std::nullopt;
  }

  for (const plan::JobId id : templates_in(member, record.job)) {
    const plan::Plan& plan = *member.plan;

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

std::vector<plan::Run> PlanCatalog::runs_on(time::Day day) {
  std::vector<plan::Run> runs;

  for (auto& [id, member] : members_->by_id) {
    if (member.some_job == nullptr) {
      continue;
    }

    load(member);
    const std::vector<plan::Run> more = member.renumbered(plan::runs_on(*member.plan, {day, day}));
    runs.insert(runs.end(), more.begin(), more.end());
  }
  return only_current(std::move(runs));
}

std::span<const plan::JobId> PlanCatalog::templates_of(const JobRecord& job) {
  if (job.has_left()) {
    return {};
  }
  return templates_in(members_->by_id.at(job.plan), job.name);
}

std::vector<plan::Run> PlanCatalog::only_current(std::vector<plan::Run> runs) const {
  std::erase_if(runs, [&](const plan::Run& run) { return !is_current(run); });
  return runs;
}

bool PlanCatalog::use_plan_of(const JobRecord& job) {
  return !std::exchange(members_->by_id.at(job.plan).is_in_use, true);
}

void PlanCatalog::use_plans_of(const PlanCatalog& other) {
  for (auto& [id, member] : members_->by_id) {
    const auto same = other.members_->by_id.find(id);
    member.is_in_use =
        member.is_in_use || (same != other.members_->by_id.end() && same->second.is_in_use);
  }
}

std::vector<plan::Need> PlanCatalog::needs(const plan::Run& run) const {
  std::vector<plan::Need> all;
  all.reserve(job(run).needs.size());

  for (std::size_t index = 0; index < job(run).needs.size(); ++index) {
    std::ranges::move(plan::needs_of(plan(run), local(run), index), std::back_inserter(all));
  }
  return all;
}

plan::Producers& PlanCatalog::producers_in(Member& member) {
  if (!member.producers) {
    load(member);
    member.producers.emplace(*member.plan);
  }
  return *member.producers;
}

std::vector<plan::Run> PlanCatalog::producers(const plan::Need& need, const plan::Run& consumer) {
  Member& member = *entry(consumer).member;
  return member.renumbered(producers_in(member).awaited_by(local(consumer), need));
}

std::vector<plan::Run> PlanCatalog::producers_before_range(const plan::Need& need,
                                                           const plan::Run& consumer) {
  Member& member = *entry(consumer).member;
  if (!member.earlier_producers) {
    member.earlier_plan = before_range(*member.plan);
    member.earlier_producers.emplace(member.earlier_plan);
  }

  const time::Day first = member.plan->dates.first;
  std::vector<plan::Run> runs = member.earlier_producers->of(need.name, first - 1);
  std::erase_if(runs, [&](const plan::Run& run) { return run.moment.day >= first; });
  return member.renumbered(std::move(runs));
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
