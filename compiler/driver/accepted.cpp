#include "compiler/driver/accepted.h"

#include <map>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "compiler/project/rules.h"
#include "compiler/project/submitted_values.h"
#include "compiler/secrets/rules.h"
#include "compiler/source/boundary.h"
#include "runtime/support/prose.h"

namespace pwc::driver {
namespace {

namespace fs = std::filesystem;

project::Baseline load_baseline(Compilation& compilation, const fs::path& path,
                                const source::FileSystem& file_system,
                                diagnostics::Diagnostics& out) {
  source::Contents contents = file_system.read(path, SIZE_MAX);
  if (!contents.error) {
    source::Files& files = compilation.files;
    return project::parse_baseline(files[files.add(path, std::move(contents.bytes))], out);
  }

  const project::Settings& settings = compilation.project.settings;
  const bool is_outside = contents.error == source::outside_boundary;
  const bool is_set = path == settings.baseline;

  out.report(
         diagnostics::rules::bad_baseline, is_set ? settings.baseline_place : source::Location(),
         fmt::format("cannot read the baseline `{}`: {}",
                     path.lexically_proximate(is_set ? settings.root : fs::current_path()).string(),
                     is_outside ? "it is outside the project" : contents.error.message()))
      .help(is_outside ? "move it below the folder of pwc.toml"
                       : "write it with `--write-baseline FILE`, and add it to git");
  return {};
}

// Of findings that are alike, the first ones count as known. Nothing tells which one is really new,
// so the first that is shown points at the others.
void point_at_known(diagnostics::Diagnostic& finding, const std::vector<source::Location>& known) {
  constexpr std::size_t max_places = 5;

  finding.note(fmt::format("the baseline has only {} like this",
                           support::counted(std::ssize(known), "finding")));
  for (std::size_t index = 0; index < std::min(known.size(), max_places); ++index) {
    finding.note(known[index], "the new one may be this");
  }
}

void hide_known(Compilation& compilation, Hidden& hidden) {
  struct Alike {
    std::size_t count = 0;
    std::vector<source::Location> known;
  };

  std::map<project::Identity, Alike> seen;

  for (diagnostics::Diagnostic& finding : std::exchange(compilation.findings, {})) {
    const project::Identity identity =
        project::identify(finding, compilation.project.settings.root, compilation.files);
    Alike& alike = seen[identity];
    finding.fingerprint = fmt::format("{}:{}", identity.fingerprint, ++alike.count);

    if (const auto entry = hidden.unmatched.find(identity); entry != hidden.unmatched.end()) {
      hidden.unmatched.erase(entry);
      ++hidden.known;
      alike.known.push_back(finding.location);
      continue;
    }

    if (!alike.known.empty()) {
      point_at_known(finding, std::exchange(alike.known, {}));
    }
    compilation.findings.push_back(std::move(finding));
  }
}

// Two copies of a job with one password run well under Oozie, and only a plan would have to know
// whether that is one secret. Such a clash has the setting that says so.
void soften_equal_secrets(std::vector<diagnostics::Diagnostic>& findings) {
  for (diagnostics::Diagnostic& finding : findings) {
    if (finding.rule == &diagnostics::rules::secret_clash && !finding.settings.empty()) {
      finding.severity = diagnostics::Severity::Warning;
    }
  }
}

}  // namespace

Hidden hide_accepted(Compilation& compilation) {
  return hide_accepted(compilation, compilation.project.settings.baseline,
                       *compilation.files.file_system());
}

Hidden hide_accepted(Compilation& compilation, const fs::path& baseline,
                     const source::FileSystem& file_system) {
  Hidden hidden;

  if (compilation.can_be_checked && !baseline.empty()) {
    diagnostics::Diagnostics faults;
    hidden.unmatched = load_baseline(compilation, baseline, file_system, faults);

    // The fault would be lost among all the findings that the baseline should have hidden.
    if (faults.has_errors()) {
      compilation.findings = faults.sorted(compilation.files);
      return {};
    }
  }

  hidden.submitted =
      std::erase_if(compilation.findings, [&](const diagnostics::Diagnostic& finding) {
        return project::is_answered_at_submission(finding, compilation.project.settings);
      });
  soften_equal_secrets(compilation.findings);
  hide_known(compilation, hidden);
  return hidden;
}

}  // namespace pwc::driver
