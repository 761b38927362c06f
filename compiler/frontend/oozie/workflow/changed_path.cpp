#include "compiler/frontend/oozie/workflow/changed_path.h"

#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/ir/rules.h"
#include "runtime/support/uri.h"

namespace pwc::frontend::oozie::workflow {
namespace {

std::string as_folder(const std::string& uri) {
  const std::string normal = support::normal_uri(uri);
  return normal.ends_with('/') ? normal : normal + "/";
}

// Only the start of a path that depends on the run is known.
bool may_be_under_mount(const ir::Text& path, const plan::Mount& mount) {
  const std::string start(path.literal_before(0));
  const std::string known =
      as_folder(path.is_constant() ? start : start.substr(0, start.rfind('/') + 1));
  const std::string folder = as_folder(mount.prefix);

  if (known.starts_with(folder)) {
    return true;
  }
  return !path.is_constant() && folder.starts_with(known + start.substr(start.rfind('/') + 1));
}

bool may_be_mounted(const ir::Text& path, const Context& context) {
  return std::ranges::any_of(context.settings.mounts, [&](const plan::Mount& mount) {
    return may_be_under_mount(path, mount);
  });
}

bool starts_at_root(const ir::Text& path) {
  return path.literal_before(0).starts_with('/');
}

}  // namespace

ir::Text changed_path(const ir::Text& written, source::Location location, const Action& action) {
  if (is_relative_text(written)) {
    throw Obstacle{"a relative path, which Oozie refuses or takes to be in a home folder",
                   location};
  }

  const Context& context = action.application.loader.context;
  ir::Text path = on_file_system_of(action.file_system(), written, action.program);

  if (starts_at_root(path) && !may_be_mounted(path, context)) {
    context.diagnostics
        .report(diagnostics::rules::no_name_node, location,
                "this path has no scheme and the job names no name node, so the action will fail")
        .help(
            "set `nameNode` in the job's properties; for a path on this host, put `file://` "
            "before it, or give it a mount");
  }

  check_bypassed_mount(written, path, location, context);
  return path;
}

void check_bypassed_mount(const ir::Text& written, const ir::Text& path, source::Location location,
                          const Context& context) {
  const std::string origin = support::split_uri(path.literal_before(0)).origin;
  if (starts_at_root(written) && !origin.empty() && may_be_mounted(written, context) &&
      !may_be_mounted(path, context)) {
    context.diagnostics
        .report(
            diagnostics::rules::bypassed_mount, location,
            fmt::format("this path is on `{}`, so the mount that fits it as written is not used",
                        origin))
        .help(fmt::format("to keep it on this host, put `{}` before the mount's prefix", origin));
  }
}

void check_client_target(const ir::Text& target, const Words& arguments, const Action& action) {
  const auto names_file_system = [](const ir::Text& word) {
    return word == ir::Text("-fs") || word.literals().find("fs.default") != std::string::npos;
  };

  if ((starts_at_root(target) || is_relative_text(target)) &&
      action.configuration().find(file_system_property) == nullptr &&
      std::ranges::none_of(arguments, names_file_system)) {
    action
        .report(diagnostics::rules::no_name_node, {},
                fmt::format("the target of `{}` has no scheme and the job names no name node, so "
                            "its client may delete or overwrite files of this host",
                            action.step.node->name))
        .help("set `nameNode` in the job's properties, or write the target as a whole URI");
  }
}

}  // namespace pwc::frontend::oozie::workflow
