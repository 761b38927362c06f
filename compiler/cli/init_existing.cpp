#include "compiler/cli/init_existing.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "compiler/cli/commands.h"
#include "compiler/cli/file_changes.h"
#include "compiler/cli/output.h"
#include "compiler/cli/report.h"
#include "compiler/driver/accepted.h"
#include "compiler/inspect/run_formats.h"
#include "compiler/ir/symbols.h"
#include "compiler/project/settings_draft.h"
#include "compiler/project/submitted_values.h"
#include "compiler/source/overlay.h"
#include "runtime/support/escapes.h"
#include "runtime/support/prose.h"

namespace pwc::cli {
namespace {

namespace fs = std::filesystem;
using diagnostics::Safety;
using diagnostics::Severity;

constexpr const char* usual_baseline = "pwc.baseline";

driver::Compilation compile_draft(const project::SettingsDraft& draft, const fs::path& root,
                                  const driver::Options& compiler, bool is_only_checked = true) {
  const auto files = std::make_shared<source::Overlay>(source::disk());
  files->add_buffer(root / "pwc.toml", draft.text());

  project::Request request{.paths = {root}, .file_system = files};
  request.is_only_checked = is_only_checked;

  driver::Compilation compilation = driver::compile(request, driver::Checks::Run, compiler);
  if (!compilation.can_be_checked) {
    report_findings(compilation);
    throw Failure("the sources cannot be checked, so nothing was written");
  }
  return compilation;
}

// These lines come from the names of the files alone.
project::SettingsDraft first_draft(const fs::path& root) {
  project::SettingsDraft draft;
  draft.add({"", "baseline", std::string(usual_baseline)}, "");

  for (const fs::path& file : project::files_below(root, {.root = root}, *source::disk())) {
    if (file.extension() == ".pbc") {
      draft.add({"", "zone", std::string("UTC")}, "");
    } else if (file.filename() == "pwc.toml") {
      const fs::path folder = file.parent_path().lexically_relative(root);
      draft.add(
          {"", "exclude", std::vector{"/" + support::glob_escaped(folder.native())}, Safety::Safe},
          "it has its own pwc.toml");
    }
  }
  return draft;
}

std::string origin_of(const diagnostics::Diagnostic& finding,
                      const driver::Compilation& compilation) {
  if (!finding.location.has_place()) {
    return std::string(finding.rule->name);
  }

  const source::File& file = compilation.files[finding.location.file];
  return fmt::format("{} at {}:{}", finding.rule->name,
                     file.path.lexically_proximate(compilation.project.settings.root).string(),
                     file.position(finding.location.begin).line);
}

void add_settings(const driver::Compilation& compilation, project::SettingsDraft& draft) {
  for (const diagnostics::Diagnostic& finding : compilation.findings) {
    for (const diagnostics::SettingFix& fix : finding.settings) {
      draft.add(fix, origin_of(finding, compilation));
    }
  }
}

using FilesByName = std::map<std::string, std::set<source::FileId>>;

// The result has the files of properties that set each name. An XML file may only pass one on.
FilesByName setters_in(const driver::Compilation& compilation) {
  FilesByName setters;

  for (const ir::LinkedSymbols& unit : compilation.program->symbols()) {
    for (const ir::Symbols::Scope& scope : unit.symbols->scopes()) {
      for (const auto& [name, place, value] : scope.variables) {
        if (place.has_place() &&
            compilation.files[place.file].path.native().ends_with(".properties")) {
          setters[name].insert(place.file);
        }
      }
    }
  }
  return setters;
}

FilesByName askers_in(const driver::Compilation& compilation) {
  FilesByName askers;

  for (const diagnostics::Diagnostic& request : driver::requests_for_values(compilation)) {
    for (const std::string& name : project::properties_asked_by(request)) {
      askers[name].insert(request.location.file);
    }
  }
  return askers;
}

// A name that has a fix in the sources is more likely misspelt, and one that most jobs set is more
// likely forgotten. Both stay findings. To list the second would also let those jobs lose it
// unseen.
void add_submitted(const driver::Compilation& compilation, project::SettingsDraft& draft) {
  FilesByName setters = setters_in(compilation);
  FilesByName askers = askers_in(compilation);

  for (const diagnostics::Diagnostic& finding : compilation.findings) {
    if (finding.severity != Severity::Error || !finding.fixes.empty()) {
      continue;
    }

    for (const std::string& name : project::properties_asked_by(finding)) {
      if (setters[name].size() >= 2 * askers[name].size()) {
        draft.add({"", "given_at_submission", std::vector{name}},
                  "most jobs set it, but see " + origin_of(finding, compilation));
      } else {
        draft.add({"", "given_at_submission", std::vector{name}, Safety::Safe}, "");
      }
    }
  }
}

void say_what_is_next(const driver::Compilation& compilation, const fs::path& folder) {
  const auto counted = [](std::size_t count, std::string_view noun) {
    return support::counted(static_cast<std::int64_t>(count), noun);
  };
  const std::size_t errors = compilation.count(Severity::Error);
  const std::size_t warnings = compilation.count(Severity::Warning);
  const std::size_t submitted = compilation.project.settings.given_at_submission.size();

  if (submitted > 0) {
    write_message(
        fmt::format("it lists {} as given at submission, which a check does not ask for\n",
                    counted(submitted, "value")));
  }
  write_message(fmt::format("with it, a check finds {} and {} in {}\n", counted(errors, "error"),
                            counted(warnings, "warning"),
                            counted_jobs(compilation.program->plan())));

  const std::string command = "  pwc check " + inspect::shell_word(folder.string());
  write_message(fmt::format("\nRead the file, and then check the sources:\n{}\n", command));

  if (errors + warnings > 0) {
    write_message(fmt::format(
        "To mend what has one safe answer, and accept the rest for now:\n"
        "{} --fix --write-baseline {}\n",
        command, inspect::shell_word((folder / usual_baseline).lexically_normal().string())));
  }
}

}  // namespace

void init_existing(const fs::path& folder, const driver::Options& compiler) {
  const fs::path root = project::normal_path(folder, *source::disk());
  project::SettingsDraft draft = first_draft(root);

  driver::Options with_symbols = compiler;
  with_symbols.keeps_symbols = true;

  const driver::Compilation first = compile_draft(draft, root, with_symbols);
  add_settings(first, draft);
  add_submitted(first, draft);

  // A build needs more than a check does, such as `user.name`.
  add_settings(compile_draft(draft, root, compiler, /*is_only_checked=*/false), draft);

  driver::Compilation compilation = compile_draft(draft, root, compiler);
  driver::hide_accepted(compilation);

  make_changes({{.path = root / "pwc.toml", .after = draft.text()}});
  write_message(fmt::format("wrote {}\n", (folder / "pwc.toml").lexically_normal().string()));
  say_what_is_next(compilation, folder);
}

}  // namespace pwc::cli
