// An Oozie workflow as nodes and transitions, with its variables filled in for one job.

#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "runtime/plan/expression.h"

namespace pwc::plan {

// A position in `Workflow::nodes`.
using NodeIndex = std::uint32_t;

struct Property {
  StringId name{};
  TextId value{};

  bool operator==(const Property&) const = default;
};

// A `<file>` of the project, carried in the plan and laid in the action's working folder.
struct Attachment {
  StringId name{};
  StringId content{};

  bool operator==(const Attachment&) const = default;
};

// The program and its arguments are passed as a list, never through a shell.
struct ShellAction {
  TextId program{};
  std::vector<TextId> arguments;

  // NAME=VALUE.
  std::vector<TextId> environment;

  std::vector<Attachment> files;
  NodeIndex on_ok = 0;
  NodeIndex on_error = 0;

  bool operator==(const ShellAction&) const = default;
};

struct End {
  bool operator==(const End&) const = default;
};

struct Kill {
  TextId message{};

  bool operator==(const Kill&) const = default;
};

// A node that the runtime has no way to run. Reaching it fails the run with this reason.
struct Unrunnable {
  StringId reason{};

  // Its element: `hive`, `fork`, `sub-workflow`.
  StringId type{};

  // What the element holds, named by path: `script`, `prepare/delete/path`, `configuration/NAME`.
  std::vector<Property> settings;

  // An action's ok and error, a fork's paths, or a decision's cases and then its default.
  std::vector<NodeIndex> transitions;

  bool operator==(const Unrunnable&) const = default;
};

struct WorkflowNode {
  StringId name{};
  std::variant<End, Kill, ShellAction, Unrunnable> kind;

  bool operator==(const WorkflowNode&) const = default;
};

// The run starts at the first node, and transitions lead only to later ones.
struct Workflow {
  std::vector<WorkflowNode> nodes;

  bool operator==(const Workflow&) const = default;
};

}  // namespace pwc::plan
