#include <utility>

#include "compiler/backend/plan/encoder.h"
#include "compiler/backend/plan/plan_writer.h"
#include "runtime/plan/codec/envelope.h"

namespace pwc::backend {
namespace {

template <class T>
std::pair<format::Work, flatbuffers::Offset<void>> as_work(flatbuffers::Offset<T> work) {
  return {format::Work{format::WorkTraits<T>::enum_value}, work.Union()};
}

}  // namespace

std::string encode_plan(const plan::Plan& plan) {
  return plan::seal(Encoder(plan).encode());
}

std::string_view Encoder::encode() {
  // The jobs and the alerts come first, since they decide which schedules and expressions are used.
  const auto jobs = each(plan_.jobs);
  const auto alerts = write(plan_.alerts);
  const auto schedules = vector(schedules_);
  const auto expressions = write_expressions();

  const auto zone = write(plan_.zone);
  const auto mounts = each(plan_.mounts);
  const auto external_products = each(plan_.external_products);
  const auto programs = each(plan_.programs);
  const auto probes = each(plan_.probes);
  const auto time_limits = each(plan_.time_limits);
  const auto project = write(plan_.project);
  const auto home = write(plan_.home);
  const auto awaited_products = each(plan_.awaited_products);
  const auto deadlines = each(plan_.deadlines);
  const auto wait_limits = each(plan_.wait_limits);
  const auto pools = each(plan_.pools);

  builder_.Finish(format::CreatePlan(builder_, zone, plan_.dates.first, plan_.dates.last, plan_.lag,
                                     mounts, external_products, programs, probes, time_limits,
                                     expressions, schedules, jobs, project, home, awaited_products,
                                     deadlines, wait_limits, pools, alerts));
  return {reinterpret_cast<const char*>(builder_.GetBufferPointer()), builder_.GetSize()};
}

flatbuffers::Offset<format::Mount> Encoder::write(const plan::Mount& mount) {
  const auto prefix = write(mount.prefix);
  const auto folder = write(mount.folder);
  return format::CreateMount(builder_, prefix, folder);
}

flatbuffers::Offset<format::NamedCommand> Encoder::write(const plan::NamedCommand& command) {
  const auto name = write(command.name);
  const auto words = each(command.words);
  return format::CreateNamedCommand(builder_, name, words);
}

flatbuffers::Offset<format::PatternDuration> Encoder::write(const plan::PatternDuration& duration) {
  return format::CreatePatternDuration(builder_, write(duration.pattern), duration.seconds);
}

flatbuffers::Offset<format::Pool> Encoder::write(const plan::Pool& pool) {
  const auto name = write(pool.name);
  const auto patterns = each(pool.patterns);
  return format::CreatePool(builder_, name, pool.size, patterns);
}

flatbuffers::Offset<format::AlertSettings> Encoder::write(const plan::AlertSettings& alerts) {
  if (alerts.is_empty()) {
    return 0;
  }

  const auto command = each(alerts.command);
  const auto mail = each(alerts.mail);
  const auto webhook = id(alerts.webhook);
  return format::CreateAlertSettings(builder_, command, mail, webhook);
}

std::uint32_t Encoder::schedule_id(plan::ScheduleId original) {
  std::optional<std::uint32_t>& renumbered = schedule_ids_[support::index_of(original)];
  if (!renumbered) {
    renumbered = static_cast<std::uint32_t>(schedules_.size());
    schedules_.push_back(std::visit([&](const auto& schedule) { return write(schedule); },
                                    plan_.schedules[original]));
  }
  return *renumbered;
}

flatbuffers::Offset<format::Schedule> Encoder::write(const plan::Daily& daily) {
  const auto words = builder_.CreateVector(daily.days.words().data(), daily.days.words().size());
  const auto written = format::CreateDaily(builder_, daily.days.first_word(), words,
                                           daily.time_of_day, daily.period);
  return format::CreateSchedule(builder_, format::ScheduleKind::Daily, written.Union());
}

flatbuffers::Offset<format::Schedule> Encoder::write(const plan::Periodic& periodic) {
  const auto written = format::CreatePeriodic(builder_, write(periodic.recurrence), periodic.end);
  return format::CreateSchedule(builder_, format::ScheduleKind::Periodic, written.Union());
}

flatbuffers::Offset<format::Schedule> Encoder::write(const time::Cron& cron) {
  const auto written = format::CreateCron(
      builder_, cron.minutes, cron.hours, cron.months, cron.days, optional(cron.days_before_last),
      cron.moves_off_weekend, cron.weekdays, cron.week, cron.offset, cron.start, cron.end);
  return format::CreateSchedule(builder_, format::ScheduleKind::Cron, written.Union());
}

flatbuffers::Offset<format::Schedule> Encoder::write(plan::Unscheduled /*none*/) {
  const auto written = format::CreateUnscheduled(builder_);
  return format::CreateSchedule(builder_, format::ScheduleKind::Unscheduled, written.Union());
}

flatbuffers::Offset<format::Job> Encoder::write(const plan::Job& job) {
  const auto name = id(job.name);
  const auto run_id = id(job.id);
  const auto schedule = schedule_id(job.schedule);
  const auto needs = each(job.needs);
  const auto products = each(job.products);
  const auto [work_type, work] =
      std::visit([&](const auto& work) { return as_work(write(work)); }, job.work);
  const auto file = id(job.file);

  return format::CreateJob(builder_, name, run_id, schedule, needs, products, work_type, work, file,
                           job.line);
}

flatbuffers::Offset<format::Batch> Encoder::write(const plan::Batch& batch) {
  const auto steps = each(batch.steps);
  const auto start_after = id(batch.start_after);
  const auto exec_node = id(batch.exec_node);
  const auto exec_host = id(batch.exec_host);
  const auto hooks = each(batch.hooks);

  return format::CreateBatch(builder_, batch.is_composite, steps, batch.priority, kind(batch.state),
                             start_after, exec_node, exec_host, hooks);
}

flatbuffers::Offset<format::Step> Encoder::write(const plan::Step& step) {
  const auto step_id = id(step.id);
  const auto type = id(step.type);
  const auto commands = each(step.commands);
  return format::CreateStep(builder_, step_id, type, commands);
}

flatbuffers::Offset<format::Hook> Encoder::write(const plan::Hook& hook) {
  return format::CreateHook(builder_, kind(hook.kind), each(hook.properties));
}

flatbuffers::Offset<format::HookProperty> Encoder::write(const plan::HookProperty& property) {
  const auto name = id(property.name);
  const auto value = each(property.value);
  return format::CreateHookProperty(builder_, name, kind(property.form), value);
}

}  // namespace pwc::backend
