#include "compiler/frontend/oozie/submission/path_findings.h"

#include <algorithm>
#include <map>
#include <vector>

#include <fmt/format.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/path_text.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::oozie {
namespace {

namespace fs = std::filesystem;

// Thousands of missing files, each among thousands of folders, would take quadratic time.
constexpr std::size_t max_names_compared = 200'000;

constexpr std::size_t max_folders_named = 3;
constexpr std::size_t max_prefixes_named = 20;

std::string_view noun_of(const ApplicationKind* kind) {
  return kind != nullptr ? kind->noun : "file of datasets";
}

DeployedPath deployed_folder_of(const Reference& reference) {
  DeployedPath folder = reference.deployed_file();
  folder.path = std::string(parent_of(folder.path));
  return folder;
}

bool is_in_built_module(fs::path folder, const source::FileSystem& file_system) {
  for (; folder.has_relative_path() && file_system.is_within_boundary(folder);
       folder = folder.parent_path()) {
    for (const char* name : {"pom.xml", "build.sbt", "build.gradle", "build.gradle.kts"}) {
      if (file_system.is_file(folder / name)) {
        return true;
      }
    }
  }
  return false;
}

std::string list_of_folders(const std::set<std::string>& folders) {
  std::vector<std::string> words;
  for (const std::string& folder : folders) {
    if (words.size() == max_folders_named) {
      words.push_back(fmt::format("{} more", folders.size() - words.size()));
      break;
    }
    words.push_back(fmt::format("`{}`", folder));
  }

  const std::string last = words.back();
  words.pop_back();
  return words.empty() ? last : fmt::format("{} and {}", fmt::join(words, ", "), last);
}

}  // namespace

void PathFindings::add(const PathLookup& lookup, const Context& context) {
  const EvaluatedText& path = lookup.path;
  const Resolution& resolution = lookup.resolution;
  const std::size_t first = context.diagnostics.size();

  switch (resolution.kind) {
    case Resolution::Kind::Found:
      if (resolution.is_inferred()) {
        inferred_.insert(resolution.mapping);
      }
      break;
    case Resolution::Kind::Missing:
      report_missing(lookup, context);
      break;
    case Resolution::Kind::Ambiguous:
      report_ambiguous(lookup, context);
      break;
    case Resolution::Kind::Doubtful:
      report_doubtful(lookup, context);
      break;
    case Resolution::Kind::Outside:
      path.report(context.diagnostics, diagnostics::rules::outside_project,
                  fmt::format("`{}` leads out of the project, so it is not read",
                              el::shown(context.program, path.value.text)))
          .help("put a pwc.toml in a folder that holds both files, or name the other as a PATH");
      break;
    case Resolution::Kind::Remote:
      report_unmapped(lookup, context);
      break;
  }
  soften_errors(lookup.reach, first, context.diagnostics);
}

void PathFindings::report_inferred(diagnostics::Diagnostics& out) const {
  std::map<std::string, std::set<std::string>> folders;
  for (const Mapping* mapping : inferred_) {
    folders[mapping->prefix.shown()].insert(shown(mapping->folder));
  }

  std::vector<std::string> lines;
  for (const auto& [prefix, sources] : folders) {
    if (lines.size() == max_prefixes_named) {
      lines.push_back(fmt::format("there are {} more, and a check of one job shows its own",
                                  folders.size() - lines.size()));
      break;
    }
    lines.push_back(
        fmt::format("`{}` is taken to be deployed from {}", prefix, list_of_folders(sources)));
  }

  if (lines.size() == 1) {
    out.report(diagnostics::rules::inferred_sources, {}, lines.front());
  } else if (!lines.empty()) {
    diagnostics::Diagnostic& found =
        out.report(diagnostics::rules::inferred_sources, {},
                   fmt::format("the jobs' own paths show where {} prefixes are deployed from",
                               folders.size()));
    for (std::string& line : lines) {
      found.note(std::move(line));
    }
  }
}

void PathFindings::report_missing(const PathLookup& lookup, const Context& context) {
  const Resolution& resolution = lookup.resolution;
  if (!missing_.emplace(lookup.path.origin(), resolution.file, lookup.reach).second) {
    return;
  }

  const fs::path absent = first_absent_part(resolution.file, context);
  const std::optional<std::string> near = similar_neighbour(absent, context);
  const fs::path alike = near ? fs::path() : lookalike_of(lookup, context);

  // With no sign of a slip, a workflow outside the job's own folder may well be deployed from
  // elsewhere, and a build may unpack a whole folder from a dependency. Oozie can then run it.
  const bool is_declared = resolution.mapping != nullptr && !resolution.is_inferred();
  const bool is_outside =
      resolution.is_inferred() &&
      !is_within(resolution.file.native(), text_of_folder(lookup.reference.base));
  const bool may_be_remote =
      lookup.kind == &workflow_kind && !is_declared && !near && alike.empty() &&
      (is_outside || (absent != resolution.file &&
                      is_in_built_module(absent.parent_path(), context.file_system())));
  if (may_be_remote && !remote_.insert(lookup.reference.deployed_file()).second) {
    return;
  }

  diagnostics::Diagnostic& found = lookup.path.report(
      context.diagnostics,
      may_be_remote ? diagnostics::rules::unknown_application : diagnostics::rules::missing_file,
      fmt::format("the project has no {} for `{}`", noun_of(lookup.kind),
                  el::shown(context.program, lookup.path.value.text)));

  std::string evidence = fmt::format("it would be `{}`", shown(resolution.file));
  if (resolution.is_inferred()) {
    evidence += fmt::format(", since `{}` is taken to be deployed from `{}`",
                            resolution.mapping->prefix.shown(), shown(resolution.mapping->folder));
  }
  found.note(std::move(evidence));

  if (near) {
    found.suggest(absent.filename(), *near);
  } else if (!alike.empty()) {
    found.help(fmt::format("did you mean the path of `{}`?", shown(alike)));
  }

  if (!is_declared && !is_relative(lookup.reference.path)) {
    const DeployedPath folder = deployed_folder_of(lookup.reference);
    found.help(fmt::format(
        "if the path is right, map `{}` to its folder under `[sources]` in pwc.toml{}",
        folder.shown(), lookup.kind != nullptr ? ", or to `false` if it is remote" : ""));
    if (lookup.kind != nullptr) {
      found.setting({"sources", folder.shown(), false});
    }
  }
}

void PathFindings::report_ambiguous(const PathLookup& lookup, const Context& context) const {
  const Resolution& resolution = lookup.resolution;
  const std::string path = el::shown(context.program, lookup.path.value.text);

  const std::string message =
      resolution.rivals.empty()
          ? fmt::format("`{}` fits `{}`, but it fits another job's path as well",
                        shown(resolution.file), path)
          : fmt::format("more than one {} fits `{}`", noun_of(lookup.kind), path);
  diagnostics::Diagnostic& found =
      lookup.path.report(context.diagnostics, diagnostics::rules::ambiguous_path, message);

  if (!resolution.rivals.empty()) {
    found.note(fmt::format("it may be `{}`", shown(resolution.file)));
  }
  for (const fs::path& rival : resolution.rivals) {
    found.note(fmt::format("it may be `{}`", shown(rival)));
  }
  advise_mapping(found, lookup.reference, resolution.file);
}

void PathFindings::report_doubtful(const PathLookup& lookup, const Context& context) const {
  const fs::path& file = lookup.resolution.file;

  diagnostics::Diagnostic& found = lookup.path.report(
      context.diagnostics, diagnostics::rules::ambiguous_path,
      fmt::format("only `{}` fits `{}`, but the names of their folders differ", shown(file),
                  el::shown(context.program, lookup.path.value.text)));

  advise_mapping(found, lookup.reference, file);
  found.help("if it is not in the project, map that path to `false`");
}

// An application can be run from where it is, but a coordinator has no meaning without its include.
void PathFindings::report_unmapped(const PathLookup& lookup, const Context& context) {
  const bool is_declared = lookup.resolution.mapping != nullptr;
  if (!remote_.insert(lookup.reference.deployed_file()).second) {
    return;
  }

  const std::string path = el::shown(context.program, lookup.path.value.text);
  diagnostics::Diagnostic& found =
      lookup.kind != nullptr
          ? lookup.path.report(
                context.diagnostics, diagnostics::rules::remote_application,
                fmt::format("the {} at `{}` is not in the project", lookup.kind->noun, path))
          : lookup.path.report(
                context.diagnostics, diagnostics::rules::missing_file,
                fmt::format("the datasets at `{}` are not in the project, and the job needs them",
                            path));

  const fs::path alike =
      is_relative(lookup.reference.path) ? fs::path() : lookalike_of(lookup, context);
  if (is_declared) {
    found.note(fmt::format("`[sources]` says that `{}` is remote",
                           lookup.resolution.mapping->prefix.shown()));
  } else if (!alike.empty()) {
    advise_mapping(found, lookup.reference, alike);
  } else if (lookup.kind != nullptr) {
    found.help("if it is, say where with `--source PREFIX=DIR`");
  } else {
    const std::string folder = deployed_folder_of(lookup.reference).shown();
    found
        .help(fmt::format("check out their repository, and map `{}` to their folder under "
                          "`[sources]` in pwc.toml, or with `--source PREFIX=DIR`",
                          folder))
        .setting({"sources", folder});
  }
}

// The result is the shortest start of the path that is not there.
fs::path PathFindings::first_absent_part(fs::path missing, const Context& context) {
  while (missing.has_relative_path() && !context.file_system().is_folder(missing.parent_path())) {
    missing = missing.parent_path();
  }
  return missing;
}

std::optional<std::string> PathFindings::similar_neighbour(const fs::path& absent,
                                                           const Context& context) {
  if (names_compared_ > max_names_compared) {
    return std::nullopt;
  }

  std::vector<std::string> names;
  for (const source::FolderEntry& entry :
       context.file_system().list(absent.parent_path()).entries) {
    names.push_back(entry.path.filename());
  }

  names_compared_ += names.size();
  return support::near_match(absent.filename().native(), names);
}

// The file that holds a path is hardly the one that it means.
fs::path PathFindings::lookalike_of(const PathLookup& lookup, const Context& context) const {
  fs::path alike = locator_.lookalike(lookup.reference, lookup.kind);
  const source::Location place = lookup.path.location;
  return place.has_place() && alike == context.files[place.file].path ? fs::path() : alike;
}

// The advice maps no more than the file's own folder, since a wider prefix may be others' too.
void PathFindings::advise_mapping(diagnostics::Diagnostic& found, const Reference& reference,
                                  const fs::path& file) const {
  const std::string prefix = deployed_folder_of(reference).shown();
  const std::string folder = shown(file.parent_path());

  found
      .help(fmt::format(R"(if it is `{}`, add `"{}" = "{}"` under `[sources]` in pwc.toml)",
                        shown(file), prefix, folder))
      .setting({"sources", prefix, folder});
}

std::string PathFindings::shown(const fs::path& path) const {
  return path.lexically_relative(settings_.root);
}

}  // namespace pwc::frontend::oozie
