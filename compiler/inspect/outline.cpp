#include "compiler/inspect/outline.h"

#include <utility>

#include <fmt/core.h>

namespace pwc::inspect {
namespace {

class Outliner {
 public:
  Outliner(const plan::Expressions& expressions, const plan::Action& action)
      : expressions_(expressions), action_(action), is_listed_(action.workflows.size()) {}

  std::vector<NodeOutline> run() {
    enqueue(0, "");

    while (!pending_.empty()) {
      current_ = std::move(pending_.back());
      pending_.pop_back();

      const plan::WorkflowNode& node = current_.workflow->nodes[current_.node];
      nodes_.push_back({current_.prefix + string(node.name)});
      std::visit([this](const auto& kind) { describe(kind); }, node.kind);
    }
    return std::move(nodes_);
  }

 private:
  struct Position {
    const plan::Workflow* workflow = nullptr;
    std::size_t node = 0;
    std::string prefix;
  };

  void enqueue(plan::WorkflowIndex index, const std::string& prefix) {
    if (index >= is_listed_.size() || is_listed_[index]) {
      return;
    }

    is_listed_[index] = true;
    const plan::Workflow& workflow = action_.workflows[index];
    for (std::size_t node = workflow.nodes.size(); node-- > 0;) {
      pending_.push_back({&workflow, node, prefix});
    }
  }

  const std::string& string(plan::StringId id) const { return expressions_.strings[id]; }

  std::string name_at(plan::NodeIndex node) const {
    return string(current_.workflow->nodes[node].name);
  }

  void set_type(std::string type) { nodes_.back().type = std::move(type); }

  NodeOutline::Fact& add(std::string_view label, Phrase words) {
    return nodes_.back().facts.emplace_back(NodeOutline::Fact{label, std::move(words)});
  }

  void add_unless_empty(std::string_view label, plan::TextId text) {
    if (!expressions_.texts[text].empty()) {
      add(label, {text});
    }
  }

  void describe(const plan::End& /*end*/) { set_type("end"); }

  void describe(const plan::Kill& kill) {
    set_type("kill");
    add("message", {kill.message});
  }

  void describe(const plan::Decision& decision) {
    set_type("decision");
    for (const plan::Decision::Case& branch : decision.cases) {
      add("case", {name_at(branch.target), "if", branch.condition});
    }
    add("default", {name_at(decision.otherwise)});
  }

  void describe(const plan::Fork& fork) {
    set_type("fork");
    for (const plan::NodeIndex path : fork.paths) {
      add("path", {name_at(path)});
    }
  }

  void describe(const plan::Join& join) {
    set_type("join");
    add("to", {name_at(join.next)});
  }

  void describe(const plan::Unrunnable& node) {
    set_type(string(node.type));
    add("fails", {string(node.reason)});

    for (const plan::Property& setting : node.settings) {
      add("setting", {string(setting.name), setting.value});
    }
    for (const plan::NodeIndex next : node.transitions) {
      add("to", {name_at(next)});
    }
  }

  void describe(const plan::Activity& activity) {
    set_type(string(activity.type));
    for (const plan::Operation& operation : activity.operations) {
      std::visit([this](const auto& kind) { describe(kind); }, operation);
    }

    if (const plan::Retry& retry = activity.retry; retry.count > 0) {
      add("retry", {fmt::format("{} more, after {} minutes{}", retry.count, retry.wait_seconds / 60,
                                retry.doubles ? " and then twice as long" : "")});
    }
    add("ok", {name_at(activity.on_ok)});
    add("error", {name_at(activity.on_error)});
  }

  void describe(const plan::FileOperation& operation) {
    using Depth = plan::FileOperation::Depth;
    Phrase& words = add(plan::name_of(operation.kind), {operation.path}).words;

    if (!expressions_.texts[operation.argument].empty()) {
      words.insert(words.end(), {"to", operation.argument});
    }
    if (operation.depth != Depth::Itself) {
      words.emplace_back(operation.depth == Depth::Tree ? "(and all below)" : "(and its children)");
    }
    if (!operation.skips_trash) {
      words.emplace_back("(into the trash)");
    }
    for (const plan::Property& setting : operation.settings) {
      add("with", {string(setting.name), "as", setting.value});
    }
  }

  void describe(const plan::Invocation& invocation) {
    for (const plan::WorkFile& file : invocation.files) {
      describe(file);
    }
    for (const plan::TextId variable : invocation.environment) {
      add("env", {variable});
    }

    add("command", Phrase(invocation.words.begin(), invocation.words.end()));
    if (invocation.capture == plan::Invocation::Capture::StandardOutput) {
      add("captures", {"its output"});
    } else if (invocation.capture == plan::Invocation::Capture::File) {
      add("captures", {std::string(plan::Invocation::captured_file)});
    }
  }

  void describe(const plan::WorkFile& file) {
    switch (file.kind) {
      case plan::WorkFile::Kind::Content:
        add("file", {file.name}).content = file.source;
        break;
      case plan::WorkFile::Kind::Input:
        add("input", {file.name}).content = file.source;
        break;
      case plan::WorkFile::Kind::Copy:
        add("file", {file.name, "from", file.source});
        break;
      case plan::WorkFile::Kind::Archive:
        add("archive", {file.name, "from", file.source});
        break;
      case plan::WorkFile::Kind::Library:
        add("library", {file.name, "from", file.source});
        break;
      case plan::WorkFile::Kind::Result:
        add("result", {file.name, "to", file.source});
        break;
    }
  }

  void describe(const plan::Mail& mail) {
    add("mail to", {mail.to});
    add_unless_empty("cc", mail.cc);
    add_unless_empty("bcc", mail.bcc);
    add("subject", {mail.subject});
    add("body", {mail.body});
    add("type", {mail.content_type});
    add_unless_empty("attaches", mail.attachments);
  }

  void describe(const plan::SubWorkflow& called) {
    for (const plan::Property& argument : called.arguments) {
      add("passes", {string(argument.name), "as", argument.value});
    }
    enqueue(called.workflow, nodes_.back().path + "/");
  }

  const plan::Expressions& expressions_;
  const plan::Action& action_;
  std::vector<bool> is_listed_;
  std::vector<Position> pending_;
  Position current_;
  std::vector<NodeOutline> nodes_;
};

}  // namespace

std::vector<NodeOutline> outline_of(const plan::Expressions& expressions,
                                    const plan::Action& action) {
  return Outliner(expressions, action).run();
}

}  // namespace pwc::inspect
