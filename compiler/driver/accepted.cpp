#include "compiler/driver/accepted.h"

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "compiler/driver/catalogue.h"
#include "compiler/project/levels.h"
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

// The result has those of the identities that were not among the entries.
std::vector<project::Identity> take_entries(const std::vector<project::Identity>& identities,
                                            project::Baseline& entries) {
  std::vector<project::Identity> unknown;

  for (const project::Identity& identity : identities) {
    if (const auto entry = entries.find(identity); entry != entries.end()) {
      entries.erase(entry);
    } else {
      unknown.push_back(identity);
    }
  }
  return unknown;
}

void hide_known(Compilation& compilation, Hidden& hidden) {
  struct Alike {
    std::size_t count = 0;
    std::vector<source::Location> known;
  };

  const std::vector<std::vector<project::Identity>> identities = identities_of(compilation);
  std::vector<diagnostics::Diagnostic> findings = std::exchange(compilation.findings, {});
  std::map<project::Identity, Alike> seen;

  for (std::size_t index = 0; index < findings.size(); ++index) {
    diagnostics::Diagnostic& finding = findings[index];
    const project::Identity& own = identities[index].front();
    Alike& alike = seen[own];
    finding.fingerprint = fmt::format("{}:{}", own.fingerprint, ++alike.count);

    const std::vector<project::Identity> unknown =
        take_entries(identities[index], hidden.unmatched);
    if (unknown.empty()) {
      ++hidden.known;
      alike.known.push_back(finding.location);
      continue;
    }

    if (unknown.size() < identities[index].size()) {
      finding.note(fmt::format("what is new since the baseline is that `{}` needs it",
                               unknown.front().file));
    } else if (!alike.known.empty()) {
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

std::vector<diagnostics::Diagnostic> requests_for_values(const Compilation& compilation) {
  const auto asks = [](const diagnostics::Diagnostic& finding) {
    return !project::properties_asked_by(finding).empty();
  };
  if (std::ranges::none_of(compilation.findings, asks)) {
    return {};
  }

  std::vector<diagnostics::Diagnostic> requests =
      project::wanted_findings(compilation.reported, catalogue(), /*unchecked=*/catalogue(),
                               compilation.project.settings, compilation.files);
  std::erase_if(requests, std::not_fn(asks));
  return requests;
}

std::vector<std::vector<project::Identity>> identities_of(const Compilation& compilation) {
  using Names = std::vector<std::string>;

  const auto identify = [&](const diagnostics::Diagnostic& finding) {
    return project::identify(finding, compilation.project.settings.root, compilation.files);
  };

  // The gravest request of a file stands for it, as it would if it were shown.
  std::vector<diagnostics::Diagnostic> requests = requests_for_values(compilation);
  std::ranges::stable_sort(requests, std::greater(), &diagnostics::Diagnostic::severity);

  std::map<Names, std::map<std::string, project::Identity>> unshown_by_file;
  for (const diagnostics::Diagnostic& request : requests) {
    const project::Identity identity = identify(request);
    unshown_by_file[project::properties_asked_by(request)].try_emplace(identity.file, identity);
  }

  std::vector<std::vector<project::Identity>> identities;
  for (const diagnostics::Diagnostic& finding : compilation.findings) {
    identities.push_back({identify(finding)});
    unshown_by_file[project::properties_asked_by(finding)].erase(identities.back().front().file);
  }

  for (std::size_t index = 0; index < identities.size(); ++index) {
    auto& unshown = unshown_by_file[project::properties_asked_by(compilation.findings[index])];
    for (const auto& [file, identity] : std::exchange(unshown, {})) {
      identities[index].push_back(identity);
    }
  }
  return identities;
}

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
