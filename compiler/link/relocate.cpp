#include "compiler/link/relocate.h"

#include <optional>
#include <type_traits>
#include <variant>
#include <vector>

namespace pwc::link {
namespace {

// Each overload of `visit` lists the members of one type that hold ids.
class Relocator {
 public:
  explicit Relocator(ir::Importer& importer) : importer_(importer) {}

  void visit(plan::Job& job) {
    visit_all(job.name, job.id, job.needs, job.products, job.work, job.file);
  }

  void visit(plan::AlertSettings& alerts) { visit_all(alerts.command, alerts.webhook); }

 private:
  void visit_all(auto&... members) { (visit(members), ...); }

  template <class Id>
  requires std::is_enum_v<Id>

  void visit(Id& id) { id = importer_.copy(id); }

  template <class T>
  void visit(std::optional<T>& value) {
    if (value) {
      visit(*value);
    }
  }

  template <class T>
  void visit(std::vector<T>& items) {
    for (T& item : items) {
      visit(item);
    }
  }

  template <class... Types>
  void visit(std::variant<Types...>& value) {
    std::visit([this](auto& alternative) { this->visit(alternative); }, value);
  }

  void visit(plan::Span& span) { visit_all(span.first, span.last); }

  void visit(plan::Entry& entry) { visit_all(entry.text, entry.span); }

  void visit(plan::Batch& batch) {
    visit_all(batch.steps, batch.start_after, batch.exec_node, batch.exec_host, batch.hooks);
  }

  void visit(plan::Step& step) { visit_all(step.id, step.type, step.commands); }

  void visit(plan::Hook& hook) { visit(hook.properties); }

  void visit(plan::HookProperty& property) { visit_all(property.name, property.value); }

  void visit(plan::Action& action) {
    visit_all(action.inputs, action.outputs, action.app_path, action.config, action.workflows,
              action.logic, action.slas);
  }

  void visit(plan::Sla& sla) {
    visit_all(sla.nominal_time, sla.should_start, sla.should_end, sla.max_duration, sla.is_silent);
  }

  void visit(plan::Event& event) {
    visit_all(event.name, event.uris, event.done_flag, event.searches);
  }

  void visit(plan::Search& search) {
    visit_all(search.instances, search.uri, search.nearest, search.farthest, search.limit);
  }

  void visit(plan::Condition& condition) { visit(condition.name); }

  void visit(plan::Property& property) { visit_all(property.name, property.value); }

  void visit(plan::Workflow& workflow) { visit(workflow.nodes); }

  void visit(plan::WorkflowNode& node) { visit_all(node.name, node.kind); }

  void visit(plan::End& /*end*/) {}

  void visit(plan::Fork& /*fork*/) {}

  void visit(plan::Join& /*join*/) {}

  void visit(plan::Kill& kill) { visit(kill.message); }

  void visit(plan::Decision& decision) { visit(decision.cases); }

  void visit(plan::Decision::Case& branch) { visit(branch.condition); }

  void visit(plan::Unrunnable& node) { visit_all(node.reason, node.type, node.settings); }

  void visit(plan::Activity& activity) { visit_all(activity.type, activity.operations); }

  void visit(plan::FileOperation& operation) {
    visit_all(operation.path, operation.argument, operation.settings);
  }

  void visit(plan::Invocation& invocation) {
    visit_all(invocation.words, invocation.environment, invocation.files);
  }

  void visit(plan::WorkFile& file) { visit_all(file.name, file.source); }

  void visit(plan::Mail& mail) {
    visit_all(mail.to, mail.cc, mail.bcc, mail.subject, mail.body, mail.content_type,
              mail.attachments);
  }

  void visit(plan::SubWorkflow& call) { visit(call.arguments); }

  ir::Importer& importer_;
};

}  // namespace

void relocate(plan::Job& job, ir::Importer& importer) {
  Relocator(importer).visit(job);
}

void relocate(plan::AlertSettings& alerts, ir::Importer& importer) {
  Relocator(importer).visit(alerts);
}

}  // namespace pwc::link
