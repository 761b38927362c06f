#pragma once

#include <string>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::workflow {

// A `plan::FileOperation` with its texts rendered.
struct FileChange {
  using Kind = plan::FileOperation::Kind;
  using Reach = plan::FileOperation::Reach;

  Kind kind = Kind::Delete;
  std::string path;
  std::string argument;
  Reach reach = Reach::Itself;
  bool skips_trash = true;

  // It may have been under way when a runtime died, so a move whose source is gone is done.
  bool is_repeated = false;
};

FileChange render_change(const plan::Expressions& expressions, const plan::FileOperation& operation,
                         const plan::Moment& moment);

// As its element would be read aloud: "move /a /b".
std::string describe(const FileChange& change);

// Of `755` or `-rwxr-xr-x`. Throws StepError.
unsigned parse_mode(const std::string& text);

// Throws StepError if the change would delete or move an empty or relative path, a root, all that
// is in a root, or the root of a mount. It touches no file.
void refuse_if_reckless(const FileChange& change, const std::vector<plan::Mount>& mounts);

[[noreturn]] void refuse(const FileChange& change, const std::string& reason);

}  // namespace pwc::workflow
