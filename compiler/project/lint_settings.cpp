#include "compiler/project/lint_settings.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "compiler/project/path_pattern.h"
#include "compiler/project/project.h"
#include "compiler/project/settings_draft.h"

namespace pwc::project {
namespace {

void read_level(const Setting& setting, Levels& levels) {
  using diagnostics::Severity;
  constexpr std::array<std::optional<Severity>, 4> severities{std::nullopt, Severity::Note,
                                                              Severity::Warning, Severity::Error};

  const diagnostics::Catalogue catalogue = setting.context().catalogue;
  const diagnostics::Rule* rule = diagnostics::find_rule(catalogue, setting.key());
  if (rule == nullptr) {
    auto& finding = setting.report_key(fmt::format("there is no rule `{}`", setting.key()));
    if (setting.is_table()) {
      finding.help(
          R"(the levels of some files go under a line such as `[lint.paths."old/*.pbc"]`)");
    } else {
      diagnostics::suggest_rule(catalogue, setting.key(), finding);
    }
  } else if (rule->kind == diagnostics::Kind::Refusal) {
    setting.report_key(fmt::format("the level of `{}` cannot be changed", rule->name))
        .note("sources that break this rule cannot be compiled")
        .help("to let `pwc check` pass all the same, put the findings in a baseline");
  } else if (const auto index = setting.one_of({"off", "note", "warning", "error"})) {
    levels[rule] = severities[*index];
  }
}

void read_path_levels(const Setting& setting, Settings& settings) {
  for (const Setting& table : setting.table()) {
    PathLevels& entry = settings.path_levels.emplace_back();
    entry.pattern = normal_path_pattern(table.key());

    const std::filesystem::path parts = entry.pattern;
    const auto is_dots = [](const std::string& part) { return part == "." || part == ".."; };
    if (parts.relative_path().empty() || std::ranges::any_of(parts, is_dots)) {
      table.report_key(fmt::format("`{}` names no file or folder below the root", table.key()))
          .help("write a path from the folder of this file, or use `[lint]` for all files");
    }

    if (!table.is_table()) {
      table.report("a level is set for a rule, and not for a path alone")
          .help(fmt::format("set each rule's level under the line `[lint.paths.{}]`",
                            toml_string(table.key())));
      continue;
    }

    for (const Setting& member : table.table()) {
      read_level(member, entry.levels);
    }
  }

  // As in the tables of durations, the longest pattern counts.
  std::ranges::stable_sort(settings.path_levels, {},
                           [](const PathLevels& entry) { return entry.pattern.size(); });
}

}  // namespace

void read_lint(const Setting& setting, Settings& settings) {
  for (const Setting& member : setting.table()) {
    if (member.key() == "paths") {
      read_path_levels(member, settings);
    } else {
      read_level(member, settings.levels);
    }
  }
}

// The file is looked for only by a check, so that a build or `--write-baseline` does not need it.
void read_baseline(const Setting& setting, Settings& settings) {
  if (const std::optional<std::string> written = setting.string()) {
    settings.baseline = normal_path(settings.root / *written, setting.context().file_system);
    settings.baseline_place = setting.place();
  }
}

void read_given_at_submission(const Setting& setting, Settings& settings) {
  settings.given_at_submission = setting.strings();
}

}  // namespace pwc::project
