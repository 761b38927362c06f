#include "compiler/frontend/oozie/rules/related_findings.h"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include "compiler/frontend/oozie/rules/repeated_findings.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie {
namespace {

using diagnostics::Diagnostic;
using diagnostics::Note;
using diagnostics::Severity;
namespace rules = diagnostics::rules;

// A slip is a stray or missing mark, which spoils the value that holds it.
bool is_slip(const Diagnostic& finding) {
  return finding.rule == &rules::missing_dollar || finding.rule == &rules::no_break_space ||
         finding.rule == &rules::comment_in_value;
}

// A finding without a rule has been merged into another.
void merge_into(Diagnostic& kept, Diagnostic& merged) {
  std::vector<Note> notes{
      {merged.message, merged.location == kept.location ? source::Location() : merged.location}};

  // It is the slip's help that mends the mistake.
  const Diagnostic& helpful = is_slip(merged) ? merged : kept;
  notes.insert(notes.end(), helpful.notes.begin(), helpful.notes.end());

  if (is_slip(merged)) {
    kept.fixes = std::move(merged.fixes);
  }
  kept.notes = std::move(notes);
  merged.rule = nullptr;
}

// Of a slip and what it spoils, the graver is kept, and between equals the slip.
void merge_slips(std::vector<Diagnostic>& findings) {
  std::map<source::Location, Diagnostic*> slips;
  for (Diagnostic& finding : findings) {
    if (is_slip(finding) && finding.location.has_place()) {
      slips.try_emplace(finding.location, &finding);
    }
  }

  for (Diagnostic& finding : findings) {
    const source::Location value = finding.location;
    const auto slip = slips.lower_bound({value.file, value.begin, value.begin});
    if (finding.rule == nullptr || is_slip(finding) || finding.severity == Severity::Note ||
        slip == slips.end() || slip->first.file != value.file || slip->first.end > value.end) {
      continue;
    }

    if (finding.severity > slip->second->severity) {
      merge_into(finding, *slip->second);
    } else {
      merge_into(*slip->second, finding);
    }
    slips.erase(slip);
  }
}

void add_edits(const Diagnostic& merged, Diagnostic& kept) {
  if (!merged.fixes.empty() && !kept.fixes.empty()) {
    std::ranges::copy(merged.fixes.front().edits, std::back_inserter(kept.fixes.front().edits));
  }
}

// Renaming a dataset leaves it undeclared wherever it is used.
void merge_undeclared_datasets(std::vector<Diagnostic>& findings) {
  std::map<std::string, Diagnostic*> first_uses;

  for (Diagnostic& finding : findings) {
    if (finding.rule != &rules::undeclared_dataset) {
      continue;
    }

    const std::string help = finding.notes.empty() ? "" : finding.notes.back().message;
    const auto [first, is_new] = first_uses.try_emplace(finding.message + help, &finding);
    if (!is_new) {
      std::vector<Note>& notes = first->second->notes;
      notes.insert(notes.end() - (help.empty() ? 0 : 1), {"it is used here too", finding.location});
      add_edits(finding, *first->second);
      finding.rule = nullptr;
    }
  }
}

// The message of each of these tells of values that differ from job to job.
constexpr std::array rules_with_values{
    &rules::before_initial_instance, &rules::cron_ignores_timezone, &rules::cron_weekday,
    &rules::day_in_minutes,          &rules::invalid_expression,    &rules::invalid_frequency,
    &rules::invalid_instance,        &rules::invalid_value,         &rules::latent_error,
    &rules::lone_instance,           &rules::missing_script,        &rules::mixed_offsets,
    &rules::refused_action,          &rules::sla_not_kept,          &rules::unknown_timezone};

// A mistake in a file that several jobs share is reported by each of them.
void merge_jobs(std::vector<Diagnostic>& findings) {
  std::map<std::tuple<const diagnostics::Rule*, Severity, source::Location>, Diagnostic*> firsts;

  for (Diagnostic& finding : findings) {
    if (std::ranges::count(rules_with_values, finding.rule) == 0 || !finding.location.has_place()) {
      continue;
    }

    const auto [first, is_new] =
        firsts.try_emplace({finding.rule, finding.severity, finding.location}, &finding);
    if (is_new) {
      continue;
    }

    // The first note that is placed elsewhere shows the job's own property.
    std::vector<Note>& notes = first->second->notes;
    const auto own =
        std::ranges::mismatch(finding.notes, notes, {}, &Note::location, &Note::location).in1;
    const auto helps = std::find_if_not(notes.rbegin(), notes.rend(), std::mem_fn(&Note::is_help));

    notes.insert(helps.base(), {"likewise, " + finding.message,
                                own == finding.notes.end() ? source::Location() : own->location});
    finding.rule = nullptr;
  }
}

}  // namespace

std::vector<Diagnostic> merge_related_findings(std::vector<Diagnostic> findings) {
  drop_repeated_findings(findings);
  merge_jobs(findings);
  merge_slips(findings);
  merge_undeclared_datasets(findings);

  std::erase_if(findings, [](const Diagnostic& finding) { return finding.rule == nullptr; });
  return findings;
}

}  // namespace pwc::frontend::oozie
