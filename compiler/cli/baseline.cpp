#include "compiler/cli/baseline.h"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "compiler/cli/commands.h"
#include "compiler/cli/file_changes.h"
#include "compiler/cli/output.h"
#include "compiler/inspect/run_formats.h"
#include "compiler/project/path_pattern.h"
#include "compiler/project/settings_draft.h"
#include "runtime/support/prose.h"

namespace pwc::cli {
namespace {

namespace fs = std::filesystem;

// This removes the entries that a check of the request's PATHs must have met.
std::size_t erase_checked(project::Baseline& baseline, const project::Request& request,
                          const fs::path& root) {
  std::size_t count = 0;

  for (const fs::path& typed : request.paths) {
    const fs::path path = project::normal_path(typed, *request.file_system);
    count += std::erase_if(baseline, [&](const project::Identity& entry) {
      return project::holds(path, root) ||
             project::holds(path, (root / entry.file).lexically_normal());
    });
  }
  return count;
}

// An empty file is what `mktemp` leaves for the purpose.
std::optional<std::string> read_old_baseline(const fs::path& path, const fs::path& typed) {
  const source::FileSystem& disk = *source::disk();
  if (project::is_source(path) || path.filename() == "pwc.toml") {
    throw Failure(fmt::format("`{}` is named like a source, so no baseline is written there",
                              typed.string()));
  }
  if (disk.status(path, source::Links::Keep).error) {
    return std::nullopt;
  }

  source::Contents old = disk.read(path, SIZE_MAX);
  if (old.error || !(old.bytes.empty() || project::starts_like_baseline(old.bytes))) {
    throw Failure(
        fmt::format("`{}` is in the way, and is no baseline\nhelp: move it, or name another file",
                    typed.string()));
  }
  return std::move(old.bytes);
}

void say_how_to_use(const fs::path& path, const project::Settings& settings) {
  const source::FileSystem& disk = *source::disk();
  const fs::path root = disk.resolve(settings.root);

  if (project::holds(root, path) &&
      (settings.baseline.empty() || disk.resolve(settings.baseline) != path)) {
    write_message(
        fmt::format("help: for every check to use it, put `baseline = {}` at the top of {}\n",
                    project::toml_string(path.lexically_relative(root).native()),
                    shown_path(settings.root / "pwc.toml")));
  }
}

}  // namespace

void write_baseline(const fs::path& typed, const project::Request& request,
                    driver::Compilation& compilation) {
  if (!compilation.can_be_checked) {
    write_message("the sources cannot be checked, so no baseline is written\n");
    return;
  }

  const project::Settings& settings = compilation.project.settings;
  project::Baseline found;
  for (const std::vector<project::Identity>& identities : driver::identities_of(compilation)) {
    found.insert(identities.begin(), identities.end());
  }
  const std::int64_t count = std::ssize(std::exchange(compilation.findings, {}));

  FileChange change{source::disk()->resolve(fs::absolute(typed))};
  change.before = read_old_baseline(change.path, typed);

  // Writing the file again is the way to mend it, so its faults do not matter.
  source::Files files;
  diagnostics::Diagnostics faults;
  project::Baseline kept =
      project::parse_baseline(files[files.add(change.path, change.before.value_or(""))], faults);
  erase_checked(kept, request, settings.root);

  project::Baseline baseline;
  std::ranges::set_union(found, kept, std::inserter(baseline, baseline.end()));
  change.after = project::format_baseline(baseline);
  make_changes({change});

  const std::int64_t others = std::ssize(baseline) - std::ssize(found);
  write_message(fmt::format("wrote {}: {}\n", shown_path(typed),
                            support::counted(count + others, "known finding")));
  say_how_to_use(change.path, settings);
}

void report_known(const driver::Hidden& hidden, const project::Request& request,
                  const project::Settings& settings, const fs::path& typed) {
  if (hidden.known > 0) {
    write_message(
        fmt::format("the baseline hides {}\n",
                    support::counted(static_cast<std::int64_t>(hidden.known), "known finding")));
  }

  project::Baseline unmatched = hidden.unmatched;
  if (const std::size_t stale = erase_checked(unmatched, request, settings.root); stale > 0) {
    write_message(
        fmt::format("the baseline has {} stale {}, which `--write-baseline {}` removes\n", stale,
                    stale == 1 ? "entry" : "entries",
                    inspect::shell_word(shown_path(typed.empty() ? settings.baseline : typed))));
  }
}

}  // namespace pwc::cli
