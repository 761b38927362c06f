#include "compiler/project/levels.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "compiler/project/ignore_comments.h"
#include "compiler/project/path_pattern.h"
#include "compiler/project/rules.h"

namespace pwc::project {
namespace {

using diagnostics::Diagnostic;

// A silencer knows the comments of every file, and which of them have silenced something.
class Silencer {
 public:
  Silencer(diagnostics::Catalogue catalogue, const source::Files& files,
           diagnostics::Diagnostics& out)
      : catalogue_(catalogue), files_(files) {
    for (const auto& file : files.all()) {
      for (const IgnoreComment& comment : find_ignore_comments(files, file->id)) {
        add(comment, out);
      }
    }
  }

  bool silences(const Diagnostic& finding) {
    const auto candidates = comments_.find({finding.location.file, finding.rule});
    if (candidates == comments_.end()) {
      return false;
    }

    const std::uint32_t line = files_[finding.location.file].position(finding.location.begin).line;
    bool is_silenced = false;
    for (auto& [comment, is_used] : candidates->second) {
      if (comment.first_line <= line && line <= comment.last_line) {
        is_used = true;
        is_silenced = true;
      }
    }
    return is_silenced;
  }

  void report_unused(std::span<const diagnostics::Rule* const> unchecked,
                     diagnostics::Diagnostics& out) const {
    for (const auto& [key, entries] : comments_) {
      for (const auto& [comment, is_used] : entries) {
        if (!is_used && std::ranges::count(unchecked, key.second) == 0) {
          out.report(diagnostics::rules::unused_ignore, comment.location,
                     fmt::format("there is no `{}` finding here to ignore", comment.rule))
              .help("remove the comment, or move it above the line that the finding names");
        }
      }
    }
  }

 private:
  struct Entry {
    IgnoreComment comment;
    bool is_used = false;
  };

  void add(const IgnoreComment& comment, diagnostics::Diagnostics& out) {
    const diagnostics::Rule* rule = diagnostics::find_rule(catalogue_, comment.rule);
    const auto report = [&](std::string message) -> Diagnostic& {
      return out.report(diagnostics::rules::bad_ignore, comment.location, std::move(message));
    };

    if (comment.rule.empty()) {
      report("this comment names no rule").help("write `pwc: ignore RULE`");
    } else if (rule == nullptr) {
      diagnostics::suggest_rule(catalogue_, std::string(comment.rule),
                                report(fmt::format("there is no rule `{}`", comment.rule)));
    } else if (rule->kind == diagnostics::Kind::Refusal) {
      report(fmt::format("`{}` cannot be ignored", rule->name))
          .note("sources that break this rule cannot be compiled");
    } else {
      comments_[{comment.location.file, rule}].push_back({comment});
    }
  }

  diagnostics::Catalogue catalogue_;
  const source::Files& files_;
  std::map<std::pair<source::FileId, const diagnostics::Rule*>, std::vector<Entry>> comments_;
};

std::optional<diagnostics::Severity> level_of(const Diagnostic& finding, const Settings& settings,
                                              const source::Files& files) {
  const auto set = settings.levels.find(finding.rule);
  std::optional<diagnostics::Severity> level =
      set == settings.levels.end() ? finding.severity : set->second;

  for (const auto& [pattern, levels] : settings.path_levels) {
    if (levels.contains(finding.rule) && finding.location.has_place() &&
        covers_path(pattern, files[finding.location.file].path, settings.root)) {
      level = levels.at(finding.rule);
    }
  }
  return level;
}

std::vector<Diagnostic> at_project_levels(std::vector<Diagnostic> findings,
                                          const Settings& settings, const source::Files& files) {
  std::vector<Diagnostic> kept;

  for (Diagnostic& finding : findings) {
    if (const auto level = level_of(finding, settings, files)) {
      finding.severity = *level;
      kept.push_back(std::move(finding));
    }
  }
  return kept;
}

}  // namespace

std::vector<Diagnostic> wanted_findings(const diagnostics::Diagnostics& found,
                                        diagnostics::Catalogue catalogue,
                                        std::span<const diagnostics::Rule* const> unchecked,
                                        const Settings& settings, const source::Files& files) {
  diagnostics::Diagnostics wanted;
  Silencer silencer(catalogue, files, wanted);
  bool has_refusal = false;

  for (Diagnostic& finding : found.sorted(files)) {
    has_refusal = has_refusal || finding.rule->kind == diagnostics::Kind::Refusal;
    if (!silencer.silences(finding)) {
      wanted.add(std::move(finding));
    }
  }

  // After a refusal, the check that a comment is for may not have run.
  if (!has_refusal) {
    silencer.report_unused(unchecked, wanted);
  }
  return at_project_levels(wanted.sorted(files), settings, files);
}

}  // namespace pwc::project
