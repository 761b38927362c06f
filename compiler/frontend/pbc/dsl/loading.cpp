#include "compiler/frontend/pbc/dsl/loading.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/dsl/script.h"
#include "compiler/frontend/pbc/interpreter/run.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/ir/symbols.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::pbc {
namespace {

namespace fs = std::filesystem;

// Patriot's `$home` is above its folder of batches, so without a pwc.toml a project that is
// compiled as `pwc build batch/` has its macros beside the root.
std::vector<fs::path> homes(const Context& context) {
  std::vector<fs::path> folders = context.inputs.search_folders;

  if (!context.file_system().exists(context.settings.root / "pwc.toml")) {
    folders.push_back(context.settings.root.parent_path());
    folders.push_back(fs::current_path());
  }
  return folders;
}

[[noreturn]] void fail_to_find(Machine& machine, const std::string& path) {
  const Context& context = machine.session().context;
  const project::Settings& settings = context.settings;

  std::vector<std::string> candidates;
  std::optional<std::string> near;
  for (const fs::path& file :
       project::files_below(settings.root, settings, context.file_system())) {
    candidates.push_back(file.lexically_relative(settings.root).string());
    if (!near && file.filename() == fs::path(path).filename()) {
      near = candidates.back();
    }
  }
  if (!near) {
    near = support::near_match(path, candidates);
  }

  diagnostics::Diagnostic finding =
      machine.finding(diagnostics::rules::unreadable_file, machine.place,
                      fmt::format("the project has no file `{}`", path));
  finding.help(near
                   ? fmt::format("the path starts at the project's root: did you mean `{}`?", *near)
                   : "the path starts at the project's root, which is the folder of pwc.toml");
  if (near && diagnostics::needs_no_escapes(*near)) {
    finding.fix(path, *near);
  }
  throw Fatal{std::move(finding)};
}

source::FileId find_named_file(Machine& machine, const std::string& path) {
  Session& session = machine.session();
  if (const auto known = session.named_files.find(path); known != session.named_files.end()) {
    return known->second;
  }

  const source::FileSystem& file_system = session.context.file_system();
  for (const fs::path& home : homes(session.context)) {
    const fs::path candidate = (home / path).lexically_normal();

    if (file_system.is_within_boundary(candidate) && file_system.exists(candidate)) {
      const source::FileId file = session.context.files.load(candidate);
      expect_usable_as_code(machine, file);
      return session.named_files[path] = file;
    }
  }

  if (!file_system.is_within_boundary((session.context.settings.root / path).lexically_normal())) {
    machine.fail(diagnostics::rules::outside_project,
                 fmt::format("`{}` leads out of the project, so it is not read", path),
                 "put a pwc.toml in a folder that holds both files, and write the path from there");
  }
  fail_to_find(machine, path);
}

}  // namespace

source::FileId load_named_file(Machine& machine, const std::string& path) {
  const Context& context = machine.session().context;
  const source::FileId file = find_named_file(machine, path);

  if (context.symbols != nullptr) {
    context.symbols->add_link(machine.place, context.files[file].path);
  }
  return file;
}

Value run_file_in(Machine& machine, Job& job, source::FileId file,
                  std::shared_ptr<const Nesting> nesting) {
  const ast::Tree& tree = tree_of(machine, file);
  return run_frame(machine, *make_frame(machine, tree.top, job, std::move(nesting)));
}

}  // namespace pwc::frontend::pbc
