#include "compiler/lower/jobs.h"

#include <map>
#include <utility>

#include "runtime/plan/describe.h"
#include "runtime/plan/due_time.h"

namespace pwc::lower {
namespace {

std::optional<plan::NumberId> start_after_of(const plan::Job& job) {
  const auto* batch = std::get_if<plan::Batch>(&job.work);
  return batch == nullptr ? std::nullopt : batch->start_after;
}

std::vector<Delay> delays_of(const plan::Plan& plan, plan::JobId job) {
  const auto* daily = std::get_if<plan::Daily>(&plan.schedules[plan.jobs[job].schedule]);
  if (daily == nullptr) {
    return {};
  }

  // Only a start time can make one run's delay differ from another's.
  if (!start_after_of(plan.jobs[job])) {
    return {{delay_of(plan, {job, {.day = plan.dates.first}}), daily->days}};
  }

  std::map<std::int64_t, time::DaySet> days_by_delay;
  for (const plan::Moment& run : plan::runs_on(*daily, daily->days.extent(), plan.zone)) {
    days_by_delay[delay_of(plan, {job, run})].insert(run.day);
  }

  std::vector<Delay> delays;
  delays.reserve(days_by_delay.size());
  for (auto& [seconds, days] : days_by_delay) {
    delays.push_back({seconds, std::move(days)});
  }
  return delays;
}

Job lower_batch(ir::Program& program, const plan::Batch& batch) {
  const plan::Plan& plan = program.plan();
  Job job{.state = batch.state, .priority = batch.priority, .hooks = lower_hooks(program, batch)};

  if (batch.exec_node) {
    job.node = lower_setting(plan, "exec_node", {plan::Entry{*batch.exec_node}});
  }
  if (batch.exec_host) {
    job.host = lower_setting(plan, "exec_host", {plan::Entry{*batch.exec_host}});
  }

  for (const plan::Step& step : batch.steps) {
    job.steps.push_back({.commands = step.commands});
    if (batch.is_composite) {
      job.steps.back().name = plan::describe(plan.expressions, step.id);
    }
  }
  return job;
}

}  // namespace

Jobs lower_jobs(ir::Program& program) {
  const plan::Plan& plan = program.plan();
  std::map<std::pair<plan::ScheduleId, std::optional<plan::NumberId>>, TimingId> timings;
  Jobs jobs;

  for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
    const auto id = static_cast<plan::JobId>(index);
    const plan::Job& job = plan.jobs[id];

    const auto [timing, is_new] = timings.try_emplace({job.schedule, start_after_of(job)});
    if (is_new) {
      timing->second = jobs.timings.add({job.schedule, start_after_of(job), delays_of(plan, id)});
    }

    const auto* batch = std::get_if<plan::Batch>(&job.work);
    Job lowered = batch == nullptr ? Job() : lower_batch(program, *batch);
    lowered.timing = timing->second;
    lowered.run_settings = lower_run_settings(plan, job);
    jobs.templates.add(std::move(lowered));
  }
  return jobs;
}

std::int64_t delay_of(const plan::Plan& plan, const plan::Run& run) {
  return plan::due_wall_time(plan, run) - run.moment.day * time::seconds_per_day;
}

}  // namespace pwc::lower
