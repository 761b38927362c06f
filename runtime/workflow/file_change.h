#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::workflow {

// What an action's configuration tells Hadoop's shell.
struct ClientSettings {
  // Each is `-DNAME=VALUE`.
  std::vector<std::string> options;

  // For the values that are secrets.
  std::vector<std::string> environment;
};

// A `plan::FileOperation` with its texts rendered.
struct FileChange {
  using Kind = plan::FileOperation::Kind;
  using Depth = plan::FileOperation::Depth;

  Kind kind = Kind::Delete;
  std::string path;
  std::string argument;
  Depth depth = Depth::Itself;
  bool skips_trash = true;
  ClientSettings client;

  // It may have been under way when a runtime died, so a move whose source is gone is done.
  bool is_repeated = false;

  // It is only to be shown, and what no run has found yet stands in it as an expression.
  bool has_expressions = false;
};

FileChange render_change(const plan::Expressions& expressions, const plan::FileOperation& operation,
                         const plan::Moment& moment);

// As its element would be read aloud: "move /a /b".
std::string describe(const FileChange& change);

// Of `755` or `-rwxr-xr-x`. Throws StepError.
unsigned parse_mode(const std::string& text);

// Oozie's, for a failure that has no code of its own.
const char* failure_code(FileChange::Kind kind);

// Whether it deletes a table or a partition from HCatalog.
bool drops_table(const FileChange& change, const std::vector<plan::Mount>& mounts);

// Whether the URI says where it is: on a cluster, or on this host by `file:` or a mount. Any other
// path was meant for a name node, and to take it for this host's would change the wrong files.
bool may_be_changed(const std::string& uri, const std::vector<plan::Mount>& mounts);

// Throws StepError unless it may be. `verb` is what was to be done, such as "delete".
void require_changeable(const std::string& uri, std::string_view verb,
                        const std::vector<plan::Mount>& mounts);

// Throws StepError unless all of its paths may be changed, and if it would delete or move a root,
// all that is in a root, or the root of a mount. It touches no file.
void require_safe(const FileChange& change, const std::vector<plan::Mount>& mounts);

[[noreturn]] void refuse(const FileChange& change, const std::string& reason);

}  // namespace pwc::workflow
