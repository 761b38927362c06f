#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::workflow {

// An action's configuration gives Hadoop's shell these settings.
struct ClientSettings {
  // Each is `-DNAME=VALUE`.
  std::vector<std::string> options;

  // The values that are secrets go in the environment.
  std::vector<std::string> environment;
};

// A change is a `plan::FileOperation` with its texts rendered.
struct FileChange {
  using Kind = plan::FileOperation::Kind;
  using Depth = plan::FileOperation::Depth;

  Kind kind = Kind::Delete;
  std::string path;
  std::string argument;
  Depth depth = Depth::Itself;
  bool skips_trash = true;
  ClientSettings client;

  // The change may have been under way when a runtime died, so a move whose source is gone is done.
  bool is_repeated = false;

  // The change is only to be shown, and what no run has found yet stands in it as an expression.
  bool has_expressions = false;
};

FileChange render_change(const plan::Expressions& expressions, const plan::FileOperation& operation,
                         const plan::Moment& moment);

// The text is the change's element as it would be read aloud: "move /a /b".
std::string describe(const FileChange& change);

// A mode is like `755` or `-rwxr-xr-x`. A fault is thrown as a StepError.
unsigned parse_mode(const std::string& text);

// Oozie gives this code to a failure that has none of its own.
const char* failure_code(FileChange::Kind kind);

// The result is true for a change that deletes a table or a partition from HCatalog.
bool drops_table(const FileChange& change, const std::vector<plan::Mount>& mounts);

// A URI may be changed if it says where it is: on a cluster, or on this host by `file:` or a mount.
// Any other path was meant for a name node, and to take it for this host's would change the wrong
// files.
bool may_be_changed(const std::string& uri, const std::vector<plan::Mount>& mounts);

// A URI that may not be changed throws StepError. `verb` is what was to be done, such as "delete".
void require_changeable(const std::string& uri, std::string_view verb,
                        const std::vector<plan::Mount>& mounts);

// StepError is thrown unless all of the change's paths may be changed, and if it would delete or
// move a root, all that is in a root, or the root of a mount. The check touches no file.
void require_safe(const FileChange& change, const std::vector<plan::Mount>& mounts);

[[noreturn]] void refuse(const FileChange& change, const std::string& reason);

}  // namespace pwc::workflow
