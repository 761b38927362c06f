#include "tests/runtime/scheduler/project.h"

#include <stdexcept>
#include <utility>

namespace pwc::scheduler::testing {
namespace {

plan::Plan with_dates(plan::Plan plan) {
  plan.dates = {day_of("2026-12-01"), day_of("2027-12-31")};
  return plan;
}

}  // namespace

time::Day day_of(const std::string& date) {
  return time::floor_divide(instant_of(date + "T00:00Z"), time::seconds_per_day);
}

time::Instant instant_of(const std::string& time) {
  absl::Time parsed;
  if (!absl::ParseTime("%Y-%m-%dT%H:%M%Ez", time, &parsed, nullptr)) {
    throw std::invalid_argument(time);
  }
  return absl::ToUnixSeconds(parsed);
}

Project::Project(const std::string& zone, const std::string& name)
    : Project(plan::Plan{.project = name, .zone = time::Zone::find(zone).value_or(time::Zone())}) {}

Project::Project(plan::Plan settings) : program_(with_dates(std::move(settings))) {}

plan::Entry Project::entry(const Dated& product) {
  const ir::Number day = program_.algebra().add(program_.algebra().run_day(), product.days);
  return {program_.texts().store(ir::Text(product.name + "_") + program_.texts().date(day))};
}

plan::TextId Project::uri(const std::string& dataset, ir::Number index) {
  return program_.texts().store(ir::Text("/" + dataset + "/") + program_.texts().digits(index));
}

Project& Project::add(const BatchSpec& spec) {
  ir::Algebra& algebra = program_.algebra();
  ir::Texts& texts = program_.texts();
  const plan::Entry id = entry({spec.name});

  plan::Batch batch{
      .steps = {{id.text, texts.intern("sh")}}, .priority = spec.priority, .state = spec.state};
  if (spec.start_after) {
    const ir::Number midnight = algebra.multiply(algebra.run_day(), time::seconds_per_day);
    batch.start_after = algebra.store(algebra.add(midnight, *spec.start_after));
  }

  for (const HookSpec& hook : spec.hooks) {
    batch.hooks.push_back({hook.kind});
    for (const auto& [name, value] : hook.properties) {
      batch.hooks.back().properties.push_back(
          {texts.intern(name), plan::HookProperty::Form::String, {{texts.store(value)}}});
    }
  }

  const plan::Daily daily{time::DaySet(plan().dates), spec.time_of_day, spec.period};
  plan::Job job{.name = texts.intern(spec.name),
                .id = id.text,
                .schedule = program_.add_schedule(daily),
                .work = batch};
  if (spec.makes_its_id) {
    job.products.push_back(id);
  }
  for (const Dated& need : spec.needs) {
    job.needs.push_back(entry(need));
  }
  for (const Dated& product : spec.products) {
    job.products.push_back(entry(product));
  }

  program_.add_job(job, {});
  program_.close();
  return *this;
}

Project& Project::add(const CoordinatorSpec& spec) {
  ir::Algebra& algebra = program_.algebra();
  ir::Texts& texts = program_.texts();

  const time::Recurrence actions{instant_of(spec.start), spec.count, spec.unit, plan().zone};
  const time::Recurrence instances{instant_of(spec.start), 60, time::Recurrence::Unit::Minute};
  const ir::Number current = algebra.instance_index(instances, algebra.run_time());

  plan::Job job{
      .name = texts.intern(spec.name),
      .id = texts.store(ir::Text(spec.name + "@") + texts.digits(algebra.run_number())),
      .schedule = program_.add_schedule(plan::Periodic{actions, actions.at(spec.actions)})};
  plan::Action action{.controls = spec.controls, .app_path = texts.store("/app")};
  action.workflows = {plan::Workflow{{{texts.intern("end"), plan::End{}}}}};

  if (spec.takes_any) {
    action.logic.push_back({plan::Condition::Kind::Or, texts.intern("any")});
  }

  for (const std::string& dataset : spec.inputs) {
    const auto position = static_cast<std::uint32_t>(action.inputs.size());
    plan::Event input{.name = texts.intern(dataset), .done_flag = texts.intern("_SUCCESS")};

    if (spec.reads_latest) {
      const plan::NumberId zero = algebra.store(0);
      const plan::Node node =
          algebra.match(current, plan::Op::InstanceIndex).value_or(plan::Node());
      input.searches = {{plan::Search::Direction::Latest,
                         static_cast<plan::RecurrenceId>(node.value), uri(dataset, algebra.item()),
                         zero, zero, zero}};
    } else {
      input.uris = {{uri(dataset, current)}};
    }

    if (spec.takes_any) {
      action.logic.front().operands.push_back(position + 1);
      action.logic.push_back({plan::Condition::Kind::Inputs, texts.intern(""), {position}});
    } else {
      job.needs.insert(job.needs.end(), input.uris.begin(), input.uris.end());
    }
    action.inputs.push_back(input);
  }

  if (!spec.output.empty()) {
    job.products = {{uri(spec.output, current)}};
    action.outputs = {{texts.intern(spec.output), job.products, texts.intern("_SUCCESS")}};
  }

  job.work = action;
  program_.add_job(job, {});
  program_.close();
  return *this;
}

}  // namespace pwc::scheduler::testing
