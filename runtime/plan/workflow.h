// An Oozie workflow is held as nodes and transitions, with its variables filled in for one job.
//
// No action type is left in it: the compiler has turned each into operations on files, programs,
// mail and sub-workflows. What only a run in progress knows is a `Call` in a text (calls.h).

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "runtime/plan/expression.h"

namespace pwc::plan {

// The index is a position in `Workflow::nodes`.
using NodeIndex = std::uint32_t;

// The index is a position in `Action::workflows`.
using WorkflowIndex = std::uint32_t;

struct Property {
  StringId name{};
  TextId value{};

  bool operator==(const Property&) const = default;
};

// A file operation is a command of an `fs` action or of a `<prepare>`.
struct FileOperation {
  // Plans store these values, so new ones go at the end.
  enum class Kind : std::uint8_t {
    Delete,         // of nothing is fine
    MakeFolder,     // with its parents
    Move,           // `argument` is the target, whose parent has to exist
    ChangeMode,     // `argument` is like `755` or `-rwxr-xr-x`
    ChangeGroup,    // `argument` is the group
    Touch,          // makes an empty file, and fails for one that is not empty
    SetReplication  // `argument` is the factor
  };

  // If the path is a folder, a change of mode or group reaches this deep.
  enum class Depth : std::uint8_t { Itself, Children, Tree };

  Kind kind = Kind::Delete;

  // The path is a URI, or lies under a mount. It is a glob for all but `MakeFolder`, `Touch` and
  // `SetReplication`.
  TextId path{};

  // The argument is empty for the kinds that take none.
  TextId argument{};

  Depth depth = Depth::Itself;
  bool skips_trash = true;

  // Hadoop is given these properties for a path that is not on this host.
  std::vector<Property> settings;

  bool operator==(const FileOperation&) const = default;
};

// A work file is a file or folder in a program's working folder.
struct WorkFile {
  // Plans store these values, so new ones go at the end.
  enum class Kind : std::uint8_t {
    Content,  // `source` is the file's bytes. It may be run.
    Copy,     // `source` is the URI of a file or folder. It may be run.
    Archive,  // `source` is the URI of a zip, jar or tar file, to unpack into the folder `name`
    Library,  // `source` is the URI of a folder that need not exist. Its files go into the folder
              // `name`, unless one of the same name is there.
    Result,   // once the program has succeeded, what the folder `name` holds is copied into the
              // folder at the URI `source`, over the files of the same names
    Input     // as `Content`, and the program reads it as its standard input
  };

  Kind kind = Kind::Content;

  // The name is one component of a path. The runtime refuses any other.
  TextId name{};

  TextId source{};

  bool operator==(const WorkFile&) const = default;
};

// The program runs in a new folder of its own, which comes first on its PATH, and succeeds with
// status 0.
struct Invocation {
  // The Java properties that become the action's data are read from here.
  enum class Capture : std::uint8_t { Nothing, StandardOutput, File };

  // `Capture::File` reads this file of the working folder. The program need not write it.
  static constexpr std::string_view captured_file = "output.properties";

  // The program and its arguments are passed as a list, and never through a shell. The project's
  // `[programs]` have been applied.
  std::vector<TextId> words;

  // Each entry is a NAME=VALUE, which goes on top of the runtime's own environment.
  std::vector<TextId> environment;

  std::vector<WorkFile> files;
  Capture capture = Capture::Nothing;

  bool operator==(const Invocation&) const = default;
};

struct Mail {
  // Addresses have commas between them. `cc` and `bcc` may be empty.
  TextId to{};
  TextId cc{};
  TextId bcc{};

  TextId subject{};
  TextId body{};
  TextId content_type{};

  // Attachments are URIs with commas between them.
  TextId attachments{};

  bool operator==(const Mail&) const = default;
};

// A sub-workflow runs with facts of its own, and fails if it does not reach its end.
struct SubWorkflow {
  // The workflow is always a later one, since recursion has been unrolled.
  WorkflowIndex workflow = 0;

  // The caller renders these as it starts the workflow, which reads them as `RunFacts::arguments`.
  std::vector<Property> arguments;

  // The call is beyond the limit of nesting, and `workflow` only fails with that reason.
  bool is_too_deep = false;

  bool operator==(const SubWorkflow&) const = default;
};

using Operation = std::variant<FileOperation, Invocation, Mail, SubWorkflow>;

struct Retry {
  // A failed action is tried again this many times, from its first operation.
  std::int32_t count = 0;

  std::int64_t wait_seconds = 0;

  // If this is set, each wait is twice as long as the one before.
  bool doubles = false;

  bool operator==(const Retry&) const = default;
};

// An activity is an `<action>`. Its operations run in turn, and the first that fails takes it to
// `on_error`.
struct Activity {
  // The type is for people to read: the action's element, such as `hive`, or `launcher`.
  StringId type{};

  std::vector<Operation> operations;
  Retry retry;
  NodeIndex on_ok = 0;
  NodeIndex on_error = 0;

  bool operator==(const Activity&) const = default;
};

// The first case whose condition renders as `true` is taken.
struct Decision {
  struct Case {
    TextId condition{};
    NodeIndex target = 0;

    bool operator==(const Case&) const = default;
  };

  std::vector<Case> cases;
  NodeIndex otherwise = 0;

  bool operator==(const Decision&) const = default;
};

// A fork's paths run side by side. Several may come to one node, as error paths do, which runs
// once.
struct Fork {
  // There is at least one path.
  std::vector<NodeIndex> paths;

  bool operator==(const Fork&) const = default;
};

// A join is passed once every path of its fork has come to it.
struct Join {
  NodeIndex next = 0;

  bool operator==(const Join&) const = default;
};

// The workflow succeeds. As at a kill node, whatever still runs in it is stopped.
struct End {
  bool operator==(const End&) const = default;
};

// The workflow fails.
struct Kill {
  TextId message{};

  bool operator==(const Kill&) const = default;
};

// The runtime has no way to run such a node. Reaching it fails the workflow with this reason.
struct Unrunnable {
  StringId reason{};

  // The type is the node's element: `hive`, `decision`, `sub-workflow`.
  StringId type{};

  // What the element holds is named by path: `script`, `prepare/delete/path`, `configuration/NAME`.
  std::vector<Property> settings;

  // These are an action's ok and error, or a decision's cases and then its default.
  std::vector<NodeIndex> transitions;

  bool operator==(const Unrunnable&) const = default;
};

struct WorkflowNode {
  // No two nodes of a workflow have the same name.
  StringId name{};

  std::variant<End, Kill, Activity, Decision, Fork, Join, Unrunnable> kind;

  bool operator==(const WorkflowNode&) const = default;
};

// The run starts at the first node, and transitions lead only to later ones.
struct Workflow {
  std::vector<WorkflowNode> nodes;

  bool operator==(const Workflow&) const = default;
};

// The result has an action's ok and error, a fork's paths, or a decision's cases and then its
// default.
std::vector<NodeIndex> transitions_of(const WorkflowNode& node);

// Each fork among the nodes gets the join at which its paths are meant to meet. An error path may
// lead to that of another fork.
std::vector<std::optional<NodeIndex>> joins_of(const Workflow& workflow);

// The name is that of Oozie's element.
std::string_view name_of(FileOperation::Kind kind);

}  // namespace pwc::plan
