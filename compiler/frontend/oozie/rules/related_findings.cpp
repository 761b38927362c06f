#include "compiler/frontend/oozie/rules/related_findings.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <utility>

#include "compiler/frontend/oozie/rules/repeated_findings.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie {
namespace {

using diagnostics::Diagnostic;
using diagnostics::Note;
using diagnostics::Severity;
namespace rules = diagnostics::rules;

// A slip is one wrong character, which spoils the value that holds it.
bool is_slip(const Diagnostic& finding) {
  return finding.rule == &rules::missing_dollar || finding.rule == &rules::no_break_space;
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

}  // namespace

std::vector<Diagnostic> merge_related_findings(std::vector<Diagnostic> findings) {
  drop_repeated_findings(findings);
  merge_slips(findings);
  merge_undeclared_datasets(findings);

  std::erase_if(findings, [](const Diagnostic& finding) { return finding.rule == nullptr; });
  return findings;
}

}  // namespace pwc::frontend::oozie
