#include "runtime/el/errors.h"
#include "runtime/plan/codec/decoder.h"
#include "runtime/plan/codec/envelope.h"
#include "runtime/plan/codec/plan_file.h"
#include "runtime/plan/compared_products.h"

namespace pwc::plan {

Plan decode_plan(std::string_view file) {
  constexpr flatbuffers::uoffset_t max_table_depth = 64;
  const std::string body = unseal(file);
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(body.data());

  // Each table takes four bytes at least, unless it is shared.
  const auto max_tables = static_cast<flatbuffers::uoffset_t>(body.size() / 4);
  flatbuffers::Verifier verifier(bytes, body.size(), max_table_depth, max_tables);
  if (!format::VerifyPlanBuffer(verifier)) {
    throw PlanError("the plan is damaged: its body is malformed");
  }

  Plan plan = Decoder(body.size()).decode(*format::GetPlan(bytes));
  plan.format = format_of(file);

  try {
    derive_compared_products(plan);
  } catch (const el::EvaluationError& error) {
    throw PlanError(error.what());
  }
  return plan;
}

Plan Decoder::decode(const format::Plan& stored) {
  plan_.project = flatbuffers::GetString(stored.project());
  plan_.home = flatbuffers::GetString(stored.home());
  plan_.zone = zone(*stored.zone());
  plan_.dates = {within(stored.first_date(), -max_day, max_day, "date"),
                 within(stored.last_date(), -max_day, max_day, "date")};
  plan_.lag = within(stored.lag(), -max_instant, max_instant, "lag");
  plan_.mounts = each(stored.mounts());
  plan_.external_products = each(stored.external_products());
  plan_.awaited_products = each(stored.awaited_products());
  plan_.programs = each(stored.programs());
  plan_.probes = each(stored.probes());
  plan_.time_limits = PatternDurations(each(stored.time_limits()));
  plan_.deadlines = PatternDurations(each(stored.deadlines()));
  plan_.wait_limits = PatternDurations(each(stored.wait_limits()));
  plan_.pools = each(stored.pools());

  read_expressions(*stored.expressions());
  each(stored.schedules(), [&](const auto* item) { return plan_.schedules.add(read(*item)); });
  each(stored.jobs(), [&](const auto* item) { return plan_.jobs.add(read(*item)); });

  if (const format::AlertSettings* alerts = stored.alerts()) {
    plan_.alerts = read(*alerts);
  }
  return std::move(plan_);
}

Mount Decoder::read(const format::Mount& stored) {
  return {read(*stored.prefix()), read(*stored.folder())};
}

NamedCommand Decoder::read(const format::NamedCommand& stored) {
  NamedCommand command{read(*stored.name()), each(stored.words())};
  if (command.words.empty()) {
    damaged("command");
  }
  return command;
}

PatternDuration Decoder::read(const format::PatternDuration& stored) {
  return {read(*stored.pattern()), within(stored.seconds(), 0, max_instant, "duration")};
}

Pool Decoder::read(const format::Pool& stored) {
  return {read(*stored.name()), within(stored.size(), 1, INT32_MAX, "pool"),
          Patterns(each(stored.patterns()))};
}

AlertSettings Decoder::read(const format::AlertSettings& stored) {
  AlertSettings alerts{.command = texts(stored.command()), .mail = each(stored.mail())};
  if (const auto id = stored.webhook()) {
    alerts.webhook = text(*id);
  }
  return alerts;
}

Schedule Decoder::read(const format::Schedule& stored) {
  if (const format::Daily* daily = stored.kind_as_Daily()) {
    constexpr std::int64_t max_word = max_day / time::DaySet::days_per_word;
    const std::int64_t first_word = within(daily->first_word(), -max_word, max_word, "calendar");
    std::vector<std::uint64_t> words = copy(daily->words());
    within(first_word + std::ssize(words), -max_word, max_word, "calendar");

    within(daily->time_of_day(), 0, 2 * time::seconds_per_day, "time of day");
    within(daily->period(), 0, INT32_MAX, "period");
    return Daily{time::DaySet(first_word, std::move(words)), daily->time_of_day(), daily->period()};
  }

  if (const format::Periodic* periodic = stored.kind_as_Periodic()) {
    return Periodic{read(*periodic->recurrence()),
                    within(periodic->end(), -max_instant, max_instant, "time")};
  }

  if (const format::Cron* cron = stored.kind_as_Cron()) {
    return read(*cron);
  }

  if (stored.kind_as_Unscheduled() != nullptr) {
    return Unscheduled();
  }
  damaged("schedule");
}

time::Cron Decoder::read(const format::Cron& stored) {
  time::Cron cron{.minutes = stored.minutes(),
                  .hours = stored.hours(),
                  .months = stored.months(),
                  .days = stored.days(),
                  .moves_off_weekend = stored.moves_off_weekend(),
                  .weekdays = stored.weekdays(),
                  .week = stored.week(),
                  .offset = stored.offset(),
                  .start = within(stored.start(), -max_instant, max_instant, "time"),
                  .end = within(stored.end(), -max_instant, max_instant, "time")};

  within(cron.offset, -time::seconds_per_day, time::seconds_per_day, "offset from UTC");
  if (const auto days = stored.days_before_last()) {
    cron.days_before_last = *days;
  }
  return cron;
}

Job Decoder::read(const format::Job& stored) {
  Job job{.name = string(stored.name()),
          .id = text(stored.id()),
          .schedule = below<ScheduleId>(stored.schedule(), plan_.schedules.size(), "schedule"),
          .needs = each(stored.needs()),
          .products = each(stored.products()),
          .file = string(stored.file()),
          .line = stored.line()};

  if (const format::Batch* batch = stored.work_as_Batch()) {
    job.work = read(*batch);
  } else if (const format::Action* action = stored.work_as_Action()) {
    job.work = read(*action);
  } else {
    damaged("job");
  }

  if (std::holds_alternative<Batch>(job.work) !=
      std::holds_alternative<Daily>(plan_.schedules[job.schedule])) {
    damaged("schedule");
  }
  return job;
}

Batch Decoder::read(const format::Batch& stored) {
  Batch batch{.is_composite = stored.is_composite(),
              .steps = each(stored.steps()),
              .priority = stored.priority(),
              .state = up_to(Batch::State::Suspend, stored.state()),
              .start_after = number(stored.start_after()),
              .hooks = each(stored.hooks())};

  if (!batch.is_composite && batch.steps.size() != 1) {
    damaged("job");
  }

  if (const auto id = stored.exec_node()) {
    batch.exec_node = text(*id);
  }
  if (const auto id = stored.exec_host()) {
    batch.exec_host = text(*id);
  }
  return batch;
}

Step Decoder::read(const format::Step& stored) {
  return {text(stored.id()), string(stored.type()), each(stored.commands())};
}

Hook Decoder::read(const format::Hook& stored) {
  return {up_to(Hook::Kind::SlackNotification, stored.kind()), each(stored.properties())};
}

HookProperty Decoder::read(const format::HookProperty& stored) {
  HookProperty property{string(stored.name()), up_to(HookProperty::Form::Json, stored.form()),
                        each(stored.value())};

  const bool is_single = property.value.size() == 1 && !property.value.front().span;
  if (property.form != HookProperty::Form::Strings && !is_single) {
    damaged("hook");
  }
  return property;
}

}  // namespace pwc::plan
