// A first check of a large project may find hundreds of things. Its report stays short, and ends
// with what matters most.

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "compiler/diagnostics/print/print.h"
#include "compiler/diagnostics/print/text.h"
#include "runtime/support/prose.h"

namespace pwc::diagnostics {
namespace {

// More errors and warnings than this do not fit on a screen.
constexpr std::ptrdiff_t most_in_short_report = 10;

// In a long report, a rule has so many warnings in full, and then a line each for some more.
constexpr std::size_t full_warnings_a_rule = 2;
constexpr std::size_t shown_warnings_a_rule = 8;

// The findings of one rule at one level.
using Group = std::vector<const Diagnostic*>;

// The gravest groups come last, where a terminal leaves them in view.
using Groups = std::map<std::pair<Severity, std::string_view>, Group>;

bool has_safe_fix(const Diagnostic& found) {
  return std::ranges::count(found.fixes, Safety::Safe, &Fix::safety) > 0;
}

bool asks_for_setting(const Diagnostic& found) {
  return found.severity != Severity::Note && !found.settings.empty();
}

bool is_grave_lint(const Diagnostic& found) {
  return found.severity != Severity::Note && found.rule->kind == Kind::Lint;
}

bool has_settings_file(const source::Files& files) {
  return std::ranges::any_of(files.all(),
                             [](const auto& file) { return file->path.extension() == ".toml"; });
}

class Report {
 public:
  Report(Findings findings, const source::Files& files, TextStyle style)
      : findings_(findings),
        printer_(files, style),
        style_(style),
        has_settings_(has_settings_file(files)),
        is_long_(!style_.is_verbose &&
                 std::ssize(findings) - count(Severity::Note) > most_in_short_report) {
    for (const Diagnostic& found : findings) {
      groups_[{found.severity, found.rule->name}].push_back(&found);
    }
  }

  std::string text() {
    add_folded_notes();
    if (is_long_) {
      add_by_rule();
    } else {
      add_by_place();
    }
    add_next_steps();
    return text_ + counts() + "\n";
  }

 private:
  std::ptrdiff_t count(Severity severity) const {
    return std::ranges::count(findings_, severity, &Diagnostic::severity);
  }

  bool is_folded(const Group& group) const {
    return !style_.is_verbose && group.front()->severity == Severity::Note &&
           group.front()->rule->can_be_folded && group.front()->rule != style_.unfolded_rule &&
           (is_long_ || group.size() >= least_folded);
  }

  void add_folded_notes() {
    for (const auto& [key, group] : groups_) {
      if (is_folded(group)) {
        text_ += printer_.one_line(*group.front(), group.size() - 1);
      }
    }
    text_ += text_.empty() ? "" : "\n";
  }

  void add_by_place() {
    for (const Diagnostic& found : findings_) {
      if (!is_folded(groups_.at({found.severity, found.rule->name}))) {
        text_ += printer_.in_full(found) + "\n";
      }
    }
  }

  void add_by_rule() {
    for (const auto& [key, group] : groups_) {
      if (is_folded(group)) {
        continue;
      }

      const std::size_t in_full = key.first == Severity::Warning ? full_warnings_a_rule : SIZE_MAX;
      for (const Diagnostic* found : std::span(group).first(std::min(group.size(), in_full))) {
        text_ += printer_.in_full(*found) + "\n";
      }

      const std::size_t shown = std::min(group.size(), shown_warnings_a_rule);
      for (std::size_t index = in_full; index < shown; ++index) {
        const bool is_last = index + 1 == shown;
        text_ += printer_.one_line(*group[index], is_last ? group.size() - shown : 0);
        text_ += is_last ? "\n" : "";
      }
    }
  }

  void add_next_steps() {
    if (printer_.has_left_out()) {
      text_ += printer_.help("`pwc check --verbose` shows each finding in full");
    }
    if (const std::ptrdiff_t fixable = std::ranges::count_if(findings_, has_safe_fix)) {
      text_ += printer_.help(
          fmt::format("`pwc check --fix` mends {}", support::counted(fixable, "finding")));
    }
    if (!has_settings_ &&
        std::ranges::count_if(findings_, asks_for_setting) >= std::ptrdiff_t{least_folded}) {
      text_ +=
          printer_.help("`pwc init` writes a first pwc.toml, with the settings that these ask for");
    }
    if (std::ranges::count_if(findings_, is_grave_lint) > most_in_short_report) {
      text_ += printer_.help(
          "`pwc check --write-baseline FILE` accepts these, so that `--baseline FILE` shows only "
          "new ones");
    }
  }

  std::string counts() const {
    std::vector<std::string> counts;
    for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
      if (count(severity) > 0) {
        counts.push_back(support::counted(count(severity), name_of(severity)));
      }
    }
    return absl::StrJoin(counts, ", ");
  }

  Findings findings_;
  TextPrinter printer_;
  TextStyle style_;
  bool has_settings_;
  bool is_long_;
  Groups groups_;
  std::string text_;
};

}  // namespace

std::string to_text(Findings findings, const source::Files& files, TextStyle style) {
  return findings.empty() ? "" : Report(findings, files, style).text();
}

}  // namespace pwc::diagnostics
