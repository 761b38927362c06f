#include "compiler/backend/plan/encoder.h"

namespace pwc::backend {
namespace {

template <class T>
flatbuffers::Offset<format::WorkflowNode> as_node(flatbuffers::FlatBufferBuilder& builder,
                                                  std::uint32_t name, flatbuffers::Offset<T> kind) {
  return format::CreateWorkflowNode(builder, name, format::NodeKindTraits<T>::enum_value,
                                    kind.Union());
}

template <class T>
flatbuffers::Offset<format::Operation> as_operation(flatbuffers::FlatBufferBuilder& builder,
                                                    flatbuffers::Offset<T> kind) {
  return format::CreateOperation(builder, format::OperationKindTraits<T>::enum_value, kind.Union());
}

}  // namespace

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

flatbuffers::Offset<format::Activity> Encoder::write(const plan::Activity& activity) {
  const auto type = id(activity.type);
  const auto operations = each(activity.operations);
  const plan::Retry& retry = activity.retry;

  return format::CreateActivity(builder_, type, operations, retry.count, retry.wait_seconds,
                                retry.doubles, activity.on_ok, activity.on_error);
}

flatbuffers::Offset<format::Decision> Encoder::write(const plan::Decision& decision) {
  return format::CreateDecision(builder_, each(decision.cases), decision.otherwise);
}

format::Case Encoder::write(const plan::Decision::Case& branch) {
  return {id(branch.condition), branch.target};
}

flatbuffers::Offset<format::Fork> Encoder::write(const plan::Fork& fork) {
  return format::CreateFork(builder_, vector(fork.paths));
}

flatbuffers::Offset<format::JoinNode> Encoder::write(const plan::Join& join) {
  return format::CreateJoinNode(builder_, join.next);
}

flatbuffers::Offset<format::Unrunnable> Encoder::write(const plan::Unrunnable& unrunnable) {
  const auto reason = id(unrunnable.reason);
  const auto type = id(unrunnable.type);
  const auto settings = each(unrunnable.settings);
  const auto transitions = vector(unrunnable.transitions);
  return format::CreateUnrunnable(builder_, reason, type, settings, transitions);
}

flatbuffers::Offset<format::Operation> Encoder::write(const plan::Operation& operation) {
  return std::visit([&](const auto& kind) { return as_operation(builder_, write(kind)); },
                    operation);
}

flatbuffers::Offset<format::FileOperation> Encoder::write(const plan::FileOperation& operation) {
  const auto path = id(operation.path);
  const auto argument = id(operation.argument);
  const auto settings = each(operation.settings);
  return format::CreateFileOperation(builder_, kind(operation.kind), path, argument,
                                     kind(operation.depth), operation.skips_trash, settings);
}

flatbuffers::Offset<format::Invocation> Encoder::write(const plan::Invocation& invocation) {
  const auto words = each(invocation.words);
  const auto environment = each(invocation.environment);
  const auto files = each(invocation.files);
  return format::CreateInvocation(builder_, words, environment, files, kind(invocation.capture));
}

format::WorkFile Encoder::write(const plan::WorkFile& file) {
  return {id(file.name), id(file.source), kind(file.kind)};
}

flatbuffers::Offset<format::Mail> Encoder::write(const plan::Mail& mail) {
  const auto to = id(mail.to);
  const auto cc = id(mail.cc);
  const auto bcc = id(mail.bcc);
  const auto subject = id(mail.subject);
  const auto body = id(mail.body);
  const auto content_type = id(mail.content_type);
  const auto attachments = id(mail.attachments);

  return format::CreateMail(builder_, to, cc, bcc, subject, body, content_type, attachments);
}

flatbuffers::Offset<format::SubWorkflow> Encoder::write(const plan::SubWorkflow& called) {
  return format::CreateSubWorkflow(builder_, called.workflow, each(called.arguments),
                                   called.is_too_deep);
}

}  // namespace pwc::backend
