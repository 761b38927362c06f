#include <set>

#include "runtime/plan/codec/decoder.h"

namespace pwc::plan {
namespace {

constexpr std::int64_t max_retry_count = 1000;

std::vector<WorkflowIndex> callees_of(const Workflow& workflow) {
  std::vector<WorkflowIndex> callees;

  for (const WorkflowNode& node : workflow.nodes) {
    if (const auto* activity = std::get_if<Activity>(&node.kind)) {
      for (const Operation& operation : activity->operations) {
        if (const auto* called = std::get_if<SubWorkflow>(&operation)) {
          callees.push_back(called->workflow);
        }
      }
    }
  }
  return callees;
}

}  // namespace

// Calls lead only to later workflows, so every run ends.
void Decoder::check_workflows(const std::vector<Workflow>& workflows) {
  if (workflows.empty()) {
    damaged("workflow");
  }

  for (std::int64_t index = 0; index < std::ssize(workflows); ++index) {
    for (const WorkflowIndex callee : callees_of(workflows[index])) {
      within(callee, index + 1, std::ssize(workflows) - 1, "sub-workflow");
    }
  }
}

Workflow Decoder::read(const format::Workflow& stored) {
  Workflow workflow{each(stored.nodes())};
  const std::int64_t last = std::ssize(workflow.nodes) - 1;
  if (last < 0) {
    damaged("workflow");
  }

  std::set<std::string_view> names;
  for (std::int64_t index = 0; index <= last; ++index) {
    const WorkflowNode& node = workflow.nodes[index];
    if (!names.insert(plan_.expressions.strings[node.name]).second) {
      damaged("name of a node");
    }
    for (const NodeIndex next : transitions_of(node)) {
      within(next, index + 1, last, "transition");
    }
  }
  return workflow;
}

WorkflowNode Decoder::read(const format::WorkflowNode& stored) {
  const StringId name = string(stored.name());

  if (stored.kind_as_End() != nullptr) {
    return {name, End{}};
  }
  if (const format::Kill* kill = stored.kind_as_Kill()) {
    return {name, Kill{text(kill->message())}};
  }
  if (const format::Activity* activity = stored.kind_as_Activity()) {
    return {name, read(*activity)};
  }
  if (const format::Decision* decision = stored.kind_as_Decision()) {
    return {name, Decision{each(decision->cases()), decision->otherwise()}};
  }
  if (const format::Fork* fork = stored.kind_as_Fork()) {
    Fork paths{copy(fork->paths())};
    if (paths.paths.empty()) {
      damaged("fork");
    }
    return {name, std::move(paths)};
  }
  if (const format::JoinNode* join = stored.kind_as_JoinNode()) {
    return {name, Join{join->next()}};
  }
  if (const format::Unrunnable* unrunnable = stored.kind_as_Unrunnable()) {
    return {name, Unrunnable{string(unrunnable->reason()), string(unrunnable->type()),
                             each(unrunnable->settings()), copy(unrunnable->transitions())}};
  }
  damaged("workflow node");
}

Activity Decoder::read(const format::Activity& stored) {
  within(stored.retry_count(), 0, max_retry_count, "retry");
  within(stored.retry_wait_seconds(), 0, max_instant, "retry");

  return {.type = string(stored.type()),
          .operations = each(stored.operations()),
          .retry = {stored.retry_count(), stored.retry_wait_seconds(), stored.retry_doubles()},
          .on_ok = stored.on_ok(),
          .on_error = stored.on_error()};
}

Decision::Case Decoder::read(const format::Case& stored) const {
  return {text(stored.condition()), stored.target()};
}

Operation Decoder::read(const format::Operation& stored) {
  if (const format::FileOperation* operation = stored.kind_as_FileOperation()) {
    return read(*operation);
  }
  if (const format::Invocation* invocation = stored.kind_as_Invocation()) {
    return read(*invocation);
  }
  if (const format::Mail* mail = stored.kind_as_Mail()) {
    return read(*mail);
  }
  if (const format::SubWorkflow* called = stored.kind_as_SubWorkflow()) {
    return SubWorkflow{called->workflow(), each(called->arguments()), called->is_too_deep()};
  }
  damaged("operation");
}

FileOperation Decoder::read(const format::FileOperation& stored) {
  return {.kind = up_to(FileOperation::Kind::SetReplication, stored.kind()),
          .path = text(stored.path()),
          .argument = text(stored.argument()),
          .depth = up_to(FileOperation::Depth::Tree, stored.reach()),
          .skips_trash = stored.skips_trash(),
          .settings = each(stored.settings())};
}

Invocation Decoder::read(const format::Invocation& stored) {
  Invocation invocation{.words = texts(stored.words()),
                        .environment = texts(stored.environment()),
                        .files = each(stored.files()),
                        .capture = up_to(Invocation::Capture::File, stored.capture())};
  if (invocation.words.empty()) {
    damaged("command");
  }
  return invocation;
}

WorkFile Decoder::read(const format::WorkFile& stored) const {
  return {up_to(WorkFile::Kind::Input, stored.kind()), text(stored.name()), text(stored.source())};
}

Mail Decoder::read(const format::Mail& stored) const {
  return {.to = text(stored.to()),
          .cc = text(stored.cc()),
          .bcc = text(stored.bcc()),
          .subject = text(stored.subject()),
          .body = text(stored.body()),
          .content_type = text(stored.content_type()),
          .attachments = text(stored.attachments())};
}

}  // namespace pwc::plan
