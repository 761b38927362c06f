#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/date_format.h"
#include "compiler/frontend/oozie/coordinator/lints.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

struct CaseSlip {
  char written;
  char meant;
  std::string_view meaning;
};

constexpr auto case_slips = std::to_array<CaseSlip>({
    {'Y', 'y', "`Y` is the year of the week, which differs around New Year"},
    {'y', 'Y', "`y` is the calendar year, which a week around New Year may not belong to"},
    {'D', 'd', "`D` is the day of the year"},
    {'m', 'M', "`m` is the minute"},
    {'M', 'm', "`M` is the month"},
    {'h', 'H', "`h` counts from 1 to 12"},
});

bool has_any(std::string_view letters, std::string_view wanted) {
  return letters.find_first_of(wanted) != std::string_view::npos;
}

// `letters` has one letter for each field of the pattern.
bool is_slip(std::string_view letters, std::size_t index, std::size_t width) {
  const std::string_view before = index == 0 ? "" : letters.substr(index - 1, 1);
  const std::string_view after = letters.substr(index + 1, 1);

  switch (letters[index]) {
    case 'Y':
      return !has_any(letters, "w");
    case 'y':
      return has_any(letters, "w") && !has_any(letters, "YMdD");
    case 'D':
      return !has_any(letters, "d") &&
             (has_any(before, "Mm") || has_any(after, "Mm") || (letters.size() == 1 && width == 2));
    case 'm':
      return !has_any(letters, "M") && !has_any(before, "HhkK") &&
             (has_any(before, "yYdD") || has_any(after, "yYdD"));
    case 'M':
      return has_any(before, "Hh") && !has_any(after, "m") &&
             (has_any(letters.substr(0, index), "dD") || !has_any(letters, "dDyY"));
    case 'h':
      return !has_any(letters, "aH");
    default:
      return false;
  }
}

}  // namespace

void check_date_pattern(const std::string& pattern, source::Location call,
                        ApplicationReader& reader) {
  if (pattern.find("%Y") != std::string::npos || pattern.find("%d") != std::string::npos) {
    reader
        .report(diagnostics::rules::date_pattern, call,
                fmt::format("the date pattern `{}` is written for strftime", pattern))
        .help("Oozie takes Java's patterns, such as `yyyy-MM-dd`");
    return;
  }

  const std::vector<PatternPart> parts = split_pattern(pattern);

  std::string letters;
  for (const PatternPart& part : parts) {
    letters.append(part.letter == 0 ? 0 : 1, part.letter);
  }

  std::string corrected;
  std::set<const CaseSlip*> slips;
  std::size_t field = 0;

  for (const PatternPart& part : parts) {
    if (part.letter != 0 && is_slip(letters, field++, part.source.size())) {
      const CaseSlip* slip = std::ranges::find(case_slips, part.letter, &CaseSlip::written);
      slips.insert(slip);
      corrected.append(part.source.size(), slip->meant);
    } else {
      corrected += part.source;
    }
  }
  if (slips.empty()) {
    return;
  }

  diagnostics::Diagnostic& found = reader.report(
      diagnostics::rules::date_pattern, call,
      fmt::format("the date pattern `{}` is probably meant as `{}`", pattern, corrected));
  found.fix(pattern, corrected);
  for (const CaseSlip* slip : slips) {
    found.note(std::string(slip->meaning));
  }
}

}  // namespace pwc::frontend::oozie::coordinator
