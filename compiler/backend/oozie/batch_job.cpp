#include "compiler/backend/oozie/batch_job.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "compiler/backend/common/fixed_settings.h"
#include "compiler/backend/oozie/calendar.h"
#include "compiler/backend/oozie/coordinator.h"
#include "compiler/backend/oozie/sla.h"

namespace pwc::backend::oozie {
namespace {

std::vector<const Dataset*> distinct_flags(const JobNames& names) {
  std::vector<const Dataset*> flags;
  std::set<std::string_view> paths;

  for (const Dataset& flag : names.flags) {
    if (paths.insert(flag.uri_template).second) {
      flags.push_back(&flag);
    }
  }
  return flags;
}

void report_too_many(const Context& context, source::Location place, std::string_view what) {
  context.cannot_express(place, what)
      .note(fmt::format("it would take more than {} coordinators", max_coordinators))
      .help("if it is regular on the dates that matter, narrow `[dates]` in pwc.toml");
}

}  // namespace

BatchJobs::BatchJobs(const Context& context, Inputs& inputs, ServerClock clock,
                     Deployment& deployment)
    : context_(context),
      plan_(context.program.plan()),
      inputs_(inputs),
      clock_(clock),
      deployment_(deployment) {
  std::set<std::int64_t> priorities;
  for (const plan::Job& job : plan_.jobs) {
    if (const auto* batch = std::get_if<plan::Batch>(&job.work)) {
      priorities.insert(batch->priority);
    }
  }
  priorities_.assign(priorities.rbegin(), priorities.rend());
}

void BatchJobs::add(plan::JobId job, const JobNames& names) {
  deployment_.has_batch_jobs = true;

  BatchWorkflow workflow{job, "workflows/" + names.identifier, distinct_flags(names).size()};
  if (priorities_.size() > 1) {
    workflow.priority =
        std::ranges::find(priorities_, context_.jobs[job].priority) - priorities_.begin();
  }
  add_workflow(workflow, context_, deployment_);

  const std::vector<Input> inputs = inputs_.of(job, clock_);
  add_coordinators(job, names, parts_of(job, inputs), workflow);
}

// A limit counts from when the run is due. Its action is later than that if the time has seconds,
// or is before the run's date.
BatchJobs::ActionTimes BatchJobs::action_times(std::int64_t due,
                                               const lower::RunSettings& settings) {
  const std::int64_t delay = action_delay(due);
  const auto minutes_left = [&](std::int64_t limit) {
    return limit > 0 ? std::optional(lower::whole_minutes(due + limit - delay)) : std::nullopt;
  };
  return {delay, minutes_left(settings.deadline), minutes_left(settings.wait_limit)};
}

// The result is empty when there are too many parts.
std::vector<BatchJobs::Part> BatchJobs::parts_by_times(plan::JobId job) const {
  const lower::RunSettings& settings = fixed_run_settings(job, context_);
  std::vector<Part> parts;

  for (const auto& [seconds, days] : context_.jobs.timing_of(job).delays) {
    const ActionTimes times = action_times(seconds, settings);
    if (parts.empty() || parts.back().times != times) {
      parts.push_back({.times = times});
    }
    if (parts.size() > max_coordinators) {
      return {};
    }
    parts.back().days |= days;
  }
  return parts;
}

std::vector<BatchJobs::Part> BatchJobs::parts_of(plan::JobId job,
                                                 const std::vector<Input>& inputs) {
  std::vector<Part> parts = parts_by_times(job);
  if (parts.empty()) {
    report_too_many(context_, context_.program.origin(job).job,
                    "a start time that keeps no fixed distance from the run's date");
  }

  for (const Input& input : inputs) {
    std::vector<Part> finer;

    for (Part& part : parts) {
      for (const RunGroup& group : *input.groups) {
        Part narrowed = input.groups->size() == 1 ? std::exchange(part, {}) : part;
        narrowed.days &= group.days;

        if (group.range) {
          narrowed.inputs.emplace_back(&input.dataset, &*group.range);
        }
        if (!narrowed.days.empty()) {
          finer.push_back(std::move(narrowed));
        }
      }
    }

    parts = std::move(finer);
    if (parts.size() > max_coordinators) {
      report_too_many(context_, input.need, "needs that differ so much from day to day");
      return {};
    }
  }

  // The datasets still start on the project's first date, so earlier runs are still waited for.
  const time::DaySet deployed(deployment_.batch_dates);
  for (Part& part : parts) {
    part.days &= deployed;
  }
  std::erase_if(parts, [](const Part& part) { return part.days.empty(); });

  std::ranges::sort(parts, {}, [](const Part& part) { return part.days.extent().first; });
  return parts;
}

const std::optional<BatchJobs::Timetable>& BatchJobs::timetable_for(const Part& part) {
  const auto [entry, is_new] = timetables_.try_emplace({part.days, part.times.delay});

  if (is_new) {
    const auto schedules = schedules_for(part.days, part.times.delay, plan_.zone, clock_);
    const std::optional<InstanceRange> own =
        own_day(part.days, part.times.delay, plan_.zone, clock_);
    if (schedules && own) {
      entry->second = Timetable{*schedules, *own};
    }
  }
  return entry->second;
}

void BatchJobs::add_coordinators(plan::JobId job, const JobNames& names,
                                 const std::vector<Part>& parts, const BatchWorkflow& workflow) {
  const ir::Origin& origin = context_.program.origin(job);
  const std::string heading = heading_of(job, context_);
  std::size_t count = 0;

  for (const Part& part : parts) {
    const std::optional<Timetable>& timetable = timetable_for(part);
    if (!timetable || count + timetable->schedules.size() > max_coordinators) {
      report_too_many(context_, origin.schedule.has_place() ? origin.schedule : origin.job,
                      "the days on which this job runs");
      return;
    }

    Coordinator coordinator(clock_);
    coordinator.configuration.push_back(
        property("date", date_expression(timetable->own_day, clock_)));

    for (const Dataset* flag : distinct_flags(names)) {
      const std::string event = coordinator.add_output(*flag, timetable->own_day);
      coordinator.configuration.push_back(
          property(flag_property(coordinator.outputs.size()), "${coord:dataOut('" + event + "')}"));
    }
    if (context_.jobs[job].state == plan::Batch::State::Suspend) {
      coordinator.configuration.push_back(property("oozie.suspend.on.nodes", hold_node));
    }
    if (part.times.should_end) {
      coordinator.sla = deadline_sla(*part.times.should_end, plan_.alerts);
      deployment_.has_slas = true;
    }
    const plan::Controls controls{.timeout = part.times.timeout.value_or(-1)};

    // Both findings are intended: one is the first-date rule, and the other is the very day that
    // the source asks for.
    const time::DateRange dates = part.days.extent();
    const time::Instant start =
        plan_.zone.to_instant(dates.first * time::seconds_per_day + part.times.delay);
    for (const auto& [dataset, range] : part.inputs) {
      coordinator.add_input(*dataset, *range);
      if (start < range->instances.origin) {
        deployment_.lints.insert("before-initial-instance");
      }
      if (part.days.size() < dates.size()) {
        deployment_.lints.insert("lone-instance");
      }
    }

    for (const plan::Schedule& schedule : timetable->schedules) {
      const std::string name =
          ++count == 1 ? names.identifier : fmt::format("{}.part{}", names.identifier, count);
      const std::string path = "coordinators/" + name + ".xml";

      // With any other zone, Oozie shifts some of a cron's actions when the clocks change.
      const time::Zone zone =
          std::holds_alternative<time::Cron>(schedule) ? clock_.zone() : plan_.zone;
      deployment_.add_xml(
          path, coordinator.finish(name, schedule, zone, controls, "${pwcRoot}/" + workflow.folder),
          heading, origin.job, context_);
      deployment_.entries.push_back({name, path, origin.job, clock_});
    }
  }
}

}  // namespace pwc::backend::oozie
