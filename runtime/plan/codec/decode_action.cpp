#include "runtime/plan/codec/decoder.h"

namespace pwc::plan {

Action Decoder::read(const format::Action& stored) {
  Action action{.controls = read(*stored.controls()),
                .inputs = each(stored.inputs()),
                .outputs = each(stored.outputs()),
                .app_path = text(stored.app_path()),
                .config = each(stored.config()),
                .workflows = each(stored.workflows()),
                .logic = each(stored.logic()),
                .slas = each(stored.slas())};

  if (const auto time = stored.kick_off()) {
    action.kick_off = within(*time, -max_instant, max_instant, "time");
  }

  if (const flatbuffers::String* name_node = stored.name_node()) {
    action.name_node = read(*name_node);
  }

  check_workflows(action.workflows);
  check_logic(action);
  return action;
}

// The conditions form a tree, so what they find cannot multiply.
void Decoder::check_logic(const Action& action) {
  std::vector<bool> has_parent(action.logic.size());

  for (std::int64_t index = 0; index < std::ssize(action.logic); ++index) {
    const Condition& condition = action.logic[index];
    if (condition.operands.empty()) {
      damaged("condition");
    }

    for (const std::uint32_t operand : condition.operands) {
      if (condition.kind == Condition::Kind::Inputs) {
        within(operand, 0, std::ssize(action.inputs) - 1, "input");
      } else if (has_parent[within(operand, index + 1, std::ssize(action.logic) - 1,
                                   "condition")]) {
        damaged("condition");
      } else {
        has_parent[operand] = true;
      }
    }
  }
}

Condition Decoder::read(const format::Condition& stored) {
  return {.kind = up_to(Condition::Kind::Or, stored.kind()),
          .name = string(stored.name()),
          .operands = copy(stored.operands()),
          .minimum = stored.minimum(),
          .wait = stored.wait()};
}

Search Decoder::read(const format::Search& stored) const {
  return {.direction = up_to(Search::Direction::Future, stored.direction()),
          .instances = below<RecurrenceId>(stored.instances(), plan_.expressions.recurrences.size(),
                                           "recurrence"),
          .uri = text(stored.uri()),
          .nearest = number(stored.nearest()),
          .farthest = number(stored.farthest()),
          .limit = number(stored.limit())};
}

Controls Decoder::read(const format::Controls& stored) {
  return {.timeout = stored.timeout(),
          .concurrency = stored.concurrency(),
          .throttle = stored.throttle(),
          .execution = up_to(Controls::Execution::None, stored.execution())};
}

Sla Decoder::read(const format::Sla& stored) {
  return {.step = stored.step() != nullptr ? read(*stored.step()) : "",
          .nominal_time = number(stored.nominal_time()),
          .should_start = number(stored.should_start()),
          .should_end = number(stored.should_end()),
          .max_duration = number(stored.max_duration()),
          .contacts = each(stored.contacts()),
          .mails_start = stored.mails_start(),
          .mails_end = stored.mails_end(),
          .mails_duration = stored.mails_duration(),
          .is_silent = number(stored.is_silent())};
}

Event Decoder::read(const format::Event& stored) {
  return {.name = string(stored.name()),
          .uris = each(stored.uris()),
          .done_flag = string(stored.done_flag()),
          .searches = each(stored.searches()),
          .is_kept = stored.is_kept()};
}

Property Decoder::read(const format::Property& stored) const {
  return {string(stored.name()), text(stored.value())};
}

}  // namespace pwc::plan
