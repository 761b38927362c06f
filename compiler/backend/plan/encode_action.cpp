#include "compiler/backend/plan/encoder.h"

namespace pwc::backend {

flatbuffers::Offset<format::Action> Encoder::write(const plan::Action& action) {
  const auto controls = write(action.controls);
  const auto inputs = each(action.inputs);
  const auto outputs = each(action.outputs);
  const auto app_path = id(action.app_path);
  const auto config = each(action.config);
  const auto workflows = each(action.workflows);
  const auto logic = each(action.logic);
  const auto name_node = builder_.CreateString(action.name_node);
  const auto slas = each(action.slas);

  return format::CreateAction(builder_, controls, inputs, outputs, app_path, config, workflows,
                              logic, optional(action.kick_off), name_node, slas);
}

flatbuffers::Offset<format::Controls> Encoder::write(const plan::Controls& controls) {
  return format::CreateControls(builder_, controls.timeout, controls.concurrency, controls.throttle,
                                kind(controls.execution));
}

flatbuffers::Offset<format::Sla> Encoder::write(const plan::Sla& sla) {
  const auto step = write(sla.step);
  const auto nominal_time = id(sla.nominal_time);
  const auto should_start = id(sla.should_start);
  const auto should_end = id(sla.should_end);
  const auto max_duration = id(sla.max_duration);
  const auto contacts = each(sla.contacts);
  const auto is_silent = id(sla.is_silent);

  return format::CreateSla(builder_, step, nominal_time, should_start, should_end, max_duration,
                           contacts, sla.mails_start, sla.mails_end, sla.mails_duration, is_silent);
}

flatbuffers::Offset<format::Event> Encoder::write(const plan::Event& event) {
  const auto name = id(event.name);
  const auto uris = each(event.uris);
  const auto done_flag = id(event.done_flag);
  const auto searches = each(event.searches);
  return format::CreateEvent(builder_, name, uris, done_flag, searches, event.is_kept);
}

flatbuffers::Offset<format::Search> Encoder::write(const plan::Search& search) {
  const auto instances = id(search.instances);
  const auto uri = id(search.uri);
  const auto nearest = id(search.nearest);
  const auto farthest = id(search.farthest);
  const auto limit = id(search.limit);

  return format::CreateSearch(builder_, kind(search.direction), instances, uri, nearest, farthest,
                              limit);
}

flatbuffers::Offset<format::Condition> Encoder::write(const plan::Condition& condition) {
  const auto name = id(condition.name);
  const auto operands = vector(condition.operands);
  return format::CreateCondition(builder_, kind(condition.kind), name, operands, condition.minimum,
                                 condition.wait);
}

format::Property Encoder::write(const plan::Property& property) {
  return {id(property.name), id(property.value)};
}

}  // namespace pwc::backend
