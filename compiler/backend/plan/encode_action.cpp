#include "compiler/backend/plan/encoder.h"

namespace pwc::backend {
namespace {

template <class T>
flatbuffers::Offset<format::WorkflowNode> as_node(flatbuffers::FlatBufferBuilder& builder,
                                                  std::uint32_t name, flatbuffers::Offset<T> kind) {
  return format::CreateWorkflowNode(builder, name, format::NodeKindTraits<T>::enum_value,
                                    kind.Union());
}

}  // namespace

flatbuffers::Offset<format::Action> Encoder::write(const plan::Action& action) {
  const auto controls = write(action.controls);
  const auto inputs = each(action.inputs);
  const auto outputs = each(action.outputs);
  const auto app_path = id(action.app_path);
  const auto config = each(action.config);
  const auto workflow = action.workflow ? write(*action.workflow) : 0;
  const auto logic = each(action.logic);

  return format::CreateAction(builder_, controls, inputs, outputs, app_path, config, workflow,
                              logic, optional(action.kick_off));
}

flatbuffers::Offset<format::Controls> Encoder::write(const plan::Controls& controls) {
  return format::CreateControls(builder_, controls.timeout, controls.concurrency, controls.throttle,
                                kind(controls.execution));
}

flatbuffers::Offset<format::Event> Encoder::write(const plan::Event& event) {
  const auto name = id(event.name);
  const auto uris = each(event.uris);
  const auto done_flag = id(event.done_flag);
  const auto searches = each(event.searches);
  return format::CreateEvent(builder_, name, uris, done_flag, searches);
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

flatbuffers::Offset<format::Workflow> Encoder::write(const plan::Workflow& workflow) {
  return format::CreateWorkflow(builder_, each(workflow.nodes));
}

flatbuffers::Offset<format::WorkflowNode> Encoder::write(const plan::WorkflowNode& node) {
  const auto name = id(node.name);
  return std::visit([&](const auto& kind) { return as_node(builder_, name, write(kind)); },
                    node.kind);
}

flatbuffers::Offset<format::End> Encoder::write(const plan::End& /*end*/) {
  return format::CreateEnd(builder_);
}

flatbuffers::Offset<format::Kill> Encoder::write(const plan::Kill& kill) {
  return format::CreateKill(builder_, id(kill.message));
}

flatbuffers::Offset<format::ShellAction> Encoder::write(const plan::ShellAction& shell) {
  const auto program = id(shell.program);
  const auto arguments = each(shell.arguments);
  const auto environment = each(shell.environment);
  const auto files = each(shell.files);

  return format::CreateShellAction(builder_, program, arguments, environment, files, shell.on_ok,
                                   shell.on_error);
}

flatbuffers::Offset<format::Unrunnable> Encoder::write(const plan::Unrunnable& unrunnable) {
  const auto reason = id(unrunnable.reason);
  const auto type = id(unrunnable.type);
  const auto settings = each(unrunnable.settings);
  const auto transitions = vector(unrunnable.transitions);
  return format::CreateUnrunnable(builder_, reason, type, settings, transitions);
}

format::Attachment Encoder::write(const plan::Attachment& attachment) {
  return {id(attachment.name), id(attachment.content)};
}

}  // namespace pwc::backend
