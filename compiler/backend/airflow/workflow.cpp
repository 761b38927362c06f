// A workflow is written as nodes, which the support package makes tasks of.

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/backend/airflow/dags.h"
#include "compiler/backend/airflow/expressions.h"

namespace pwc::backend::airflow {
namespace {

// A sub-workflow's nodes are tasks once for each call, and their ids hold the names of the callers.
constexpr std::size_t max_workflow_tasks = 2000;
constexpr std::size_t max_node_path = 240;

bool fits_task_id(const std::string& name) {
  return !name.empty() && std::ranges::all_of(name, [](char byte) {
    return absl::ascii_isalnum(byte) || byte == '_' || byte == '-';
  });
}

diagnostics::Diagnostic& refuse_workflow(DagFile& file, std::string_view what) {
  return file.cannot_express(what).help(
      "hand the workflow to the launcher, with `hand_over` under [workflows] in pwc.toml");
}

class OperationWriter {
 public:
  explicit OperationWriter(DagFile& file) : file_(file) {}

  std::string operator()(const plan::FileOperation& operation) {
    constexpr std::array reaches{"itself", "children", "tree"};
    Codes arguments{string_literal(plan::name_of(operation.kind)), function(operation.path)};

    if (!file_.plan().expressions.texts[operation.argument].empty()) {
      arguments.push_back(function(operation.argument));
    }
    if (operation.depth != plan::FileOperation::Depth::Itself) {
      arguments.push_back("reach=" +
                          string_literal(reaches.at(support::index_of(operation.depth))));
    }
    if (!operation.skips_trash) {
      arguments.emplace_back("skips_trash=False");
    }
    if (!operation.settings.empty()) {
      arguments.push_back("settings=" + function(operation.settings));
    }
    return file_.call("FileOperation", arguments);
  }

  std::string operator()(const plan::Invocation& invocation) {
    constexpr std::array kinds{"content", "copy", "archive", "library", "result", "input"};

    Codes arguments{"words=" + function(invocation.words)};
    if (!invocation.environment.empty()) {
      arguments.push_back("environment=" + function(invocation.environment));
    }

    Codes files;
    for (const plan::WorkFile& work : invocation.files) {
      files.push_back(
          file_.call("WorkFile", {string_literal(kinds.at(support::index_of(work.kind))),
                                  function(work.name), function(work.source)}));
    }
    if (!files.empty()) {
      arguments.push_back("files=" + list_of(files));
    }

    if (invocation.capture != plan::Invocation::Capture::Nothing) {
      const bool is_file = invocation.capture == plan::Invocation::Capture::File;
      arguments.push_back("captures=" +
                          string_literal(is_file ? plan::Invocation::captured_file : "stdout"));
    }
    return file_.call("Program", arguments);
  }

  std::string operator()(const plan::Mail& mail) {
    return file_.call(
        "Mail", {"to=" + function(mail.to), "cc=" + function(mail.cc), "bcc=" + function(mail.bcc),
                 "subject=" + function(mail.subject), "body=" + function(mail.body),
                 "content_type=" + function(mail.content_type),
                 "attachments=" + function(mail.attachments)});
  }

  std::string operator()(const plan::SubWorkflow& /*call*/) {
    file_.cannot_express("an action that goes on after its sub-workflow");
    return "None";
  }

  std::string function(plan::TextId text) { return of_run(text_code(file_, text)); }

  std::string function(const std::vector<plan::Property>& properties) {
    Codes entries;
    for (const plan::Property& property : properties) {
      entries.push_back(string_literal(file_.plan().expressions.strings[property.name]) + ": " +
                        text_code(file_, property.value));
    }
    return of_run(bracketed("{", entries, "}"));
  }

 private:
  std::string function(const std::vector<plan::TextId>& texts) {
    Codes items;
    for (const plan::TextId text : texts) {
      items.push_back(text_code(file_, text));
    }
    return of_run(list_of(items));
  }

  DagFile& file_;
};

class WorkflowWriter {
 public:
  struct Written {
    std::string code;
    std::size_t tasks = 0;
    std::size_t longest_path = 0;
  };

  using Callees = std::map<plan::WorkflowIndex, Written>;

  WorkflowWriter(DagFile& file, const plan::Workflow& workflow, const Callees& callees)
      : file_(file), workflow_(workflow), callees_(callees), operations_(file) {}

  Written write() {
    const std::vector<std::optional<plan::NodeIndex>> joins = plan::joins_of(workflow_);

    Codes nodes;
    for (const plan::WorkflowNode& node : workflow_.nodes) {
      join_ = joins[nodes.size()];
      name_ = file_.plan().expressions.strings[node.name];
      if (!fits_task_id(name_)) {
        file_.cannot_express(fmt::format("a node with the name `{}`", name_));
      }

      count(1, name_.size());
      nodes.push_back(std::visit([&](const auto& kind) { return code_of(kind); }, node.kind));
    }

    written_.code = list_of(nodes);
    return written_;
  }

 private:
  void count(std::size_t tasks, std::size_t path) {
    written_.tasks = std::min(written_.tasks + tasks, max_workflow_tasks + 1);
    written_.longest_path = std::max(written_.longest_path, path);
  }

  std::string target(plan::NodeIndex index) const {
    return string_literal(file_.plan().expressions.strings[workflow_.nodes[index].name]);
  }

  std::string node(const std::string& kind, Codes arguments) {
    arguments.insert(arguments.begin(), "name=" + string_literal(name_));
    return file_.call(kind, arguments);
  }

  std::string code_of(const plan::End& /*end*/) { return node("End", {}); }

  std::string code_of(const plan::Kill& kill) {
    return node("Kill", {"message=" + operations_.function(kill.message)});
  }

  std::string code_of(const plan::Join& join) { return node("Join", {"to=" + target(join.next)}); }

  std::string code_of(const plan::Fork& fork) {
    Codes paths;
    for (const plan::NodeIndex path : fork.paths) {
      paths.push_back(target(path));
    }

    Codes arguments{"paths=" + list_of(paths)};
    if (join_) {
      arguments.push_back("join=" + target(*join_));
    }
    return node("Fork", arguments);
  }

  std::string code_of(const plan::Decision& decision) {
    Codes cases;
    for (const plan::Decision::Case& each : decision.cases) {
      cases.push_back(
          bracketed("(", {operations_.function(each.condition), target(each.target)}, ")"));
    }
    return node("Decision", {"cases=" + list_of(cases), "otherwise=" + target(decision.otherwise)});
  }

  std::string code_of(const plan::Unrunnable& unrunnable) {
    refuse_workflow(file_, fmt::format("the node `{}` of this job's workflow", name_))
        .note(file_.plan().expressions.strings[unrunnable.reason]);
    return "None";
  }

  std::string code_of(const plan::Activity& activity) {
    std::span<const plan::Operation> own = activity.operations;
    const auto* call = own.empty() ? nullptr : std::get_if<plan::SubWorkflow>(&own.back());

    Codes operations;
    for (const plan::Operation& operation : own.first(own.size() - (call != nullptr ? 1 : 0))) {
      operations.push_back(std::visit(operations_, operation));
    }

    Codes arguments{"kind=" + string_literal(file_.plan().expressions.strings[activity.type])};
    if (!operations.empty()) {
      arguments.push_back("operations=" + list_of(operations));
    }
    if (call != nullptr) {
      arguments.push_back("calls=" + call_code(*call));
    }

    const plan::Retry& retry = activity.retry;
    if (retry.count > 0 && call != nullptr) {
      file_.cannot_express(fmt::format("the retries of `{}`, which is a sub-workflow", name_))
          .help("give `retry-max` to the sub-workflow's own actions");
    } else if (retry.count > 0) {
      arguments.push_back(fmt::format("retries={}, retry_seconds={}{}", retry.count,
                                      retry.wait_seconds, retry.doubles ? ", backs_off=True" : ""));
    }

    append_all(arguments, {"ok=" + target(activity.on_ok), "error=" + target(activity.on_error)});
    return node("Action", arguments);
  }

  std::string call_code(const plan::SubWorkflow& call) {
    const Written& callee = callees_.at(call.workflow);
    count(callee.tasks, name_.size() + 1 + callee.longest_path);

    Codes arguments{file_.constant("WORKFLOW", callee.code), operations_.function(call.arguments)};
    if (call.is_too_deep) {
      arguments.emplace_back("is_too_deep=True");
    }
    return file_.call("SubWorkflow", arguments);
  }

  DagFile& file_;
  const plan::Workflow& workflow_;
  const Callees& callees_;
  OperationWriter operations_;

  // The name and the join belong to the node that is being written.
  std::string name_;
  std::optional<plan::NodeIndex> join_;

  Written written_;
};

}  // namespace

std::string workflow_code(DagFile& file, const plan::Action& action) {
  WorkflowWriter::Callees written;
  for (auto index = static_cast<plan::WorkflowIndex>(action.workflows.size()); index-- > 0;) {
    WorkflowWriter::Written next = WorkflowWriter(file, action.workflows[index], written).write();
    written.emplace(index, std::move(next));
  }

  const WorkflowWriter::Written& root = written.at(0);
  if (root.tasks > max_workflow_tasks) {
    refuse_workflow(file, fmt::format("a workflow of more than {} nodes, with its sub-workflows",
                                      max_workflow_tasks));
  } else if (root.longest_path > max_node_path) {
    refuse_workflow(file, "sub-workflows that nest so deeply")
        .note(fmt::format("a task's id would have more than {} characters", max_node_path));
  }
  return root.code;
}

}  // namespace pwc::backend::airflow
