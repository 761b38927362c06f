#include "compiler/frontend/oozie/workflow/changed_path.h"

#include <algorithm>

#include "compiler/diagnostics/rules/oozie.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// Only the start of a path that depends on the run is known.
bool may_be_under_mount(const ir::Text& path, const plan::Mount& mount) {
  const std::string folder = mount.prefix + (mount.prefix.ends_with('/') ? "" : "/");
  const std::string start = std::string(path.literal_before(0)) + (path.is_constant() ? "/" : "");

  return start.starts_with(folder) || (!path.is_constant() && folder.starts_with(start));
}

}  // namespace

ir::Text changed_path(const ir::Text& written, source::Span span, const Action& action) {
  if (is_relative_text(written)) {
    throw Obstacle{"a relative path, which Oozie refuses or takes to be in a home folder", span};
  }

  const Context& context = action.application.session.context;
  ir::Text path = on_file_system_of(action.file_system(), written, action.program);

  if (path.literal_before(0).starts_with('/') &&
      std::ranges::none_of(context.settings.mounts, [&](const plan::Mount& mount) {
        return may_be_under_mount(path, mount);
      })) {
    context.diagnostics
        .report(diagnostics::rules::no_name_node, span,
                "this path has no scheme and the job names no name node, so the action will fail")
        .help(
            "set `nameNode` in the job's properties; for a path on this host, put `file://` "
            "before it, or give it a mount");
  }
  return path;
}

}  // namespace pwc::frontend::oozie::workflow
