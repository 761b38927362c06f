#include "compiler/project/baseline.h"

#include <algorithm>
#include <optional>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <xxhash.h>

#include "compiler/project/rules.h"
#include "compiler/project/submitted_values.h"
#include "runtime/support/escapes.h"
#include "runtime/support/text.h"
#include "runtime/support/utf8.h"

namespace pwc::project {
namespace {

constexpr std::string_view baseline_label = "# pwc baseline ";
constexpr std::string_view baseline_heading = "# pwc baseline 1";
constexpr std::size_t fingerprint_size = 16;

// Counts, dates and line numbers change while the mistake stays, and so does the `s` of a noun that
// is counted. A number within a quoted name is a part of the name.
std::string without_numbers(std::string_view message) {
  std::string kept;
  bool is_quoted = false;
  bool follows_number = false;

  while (!message.empty()) {
    bool has_number = false;

    for (const char byte : support::take_until(message, " ")) {
      is_quoted = is_quoted != (byte == '`');
      const bool is_digit = absl::ascii_isdigit(byte) || (has_number && byte == ',');
      const bool varies = is_digit || (follows_number && byte == 's');

      has_number = has_number || (is_digit && !is_quoted);
      if (is_quoted || !varies) {
        kept += byte;
      }
    }
    follows_number = has_number;
    kept += ' ';
  }
  return kept;
}

// A mark may span a whole block, whose other lines are edited for other reasons. A hidden secret is
// a row of stars, whose length must not count.
std::string marked_text(source::Location place, const source::Files& files) {
  const std::string_view text = files[place.file].text;
  std::string_view marked =
      text.substr(std::min<std::size_t>(place.begin, text.size()), place.end - place.begin);

  std::string kept;
  for (const char byte : support::take_until(marked, "\n")) {
    if (!absl::ascii_isspace(byte) && !(byte == '*' && kept.ends_with('*'))) {
      kept += byte;
    }
  }
  return kept;
}

std::optional<Identity> parse_entry(std::string_view line) {
  const std::vector<std::string> words =
      absl::StrSplit(absl::string_view(line.data(), line.size()), ' ', absl::SkipEmpty());
  if (words.size() != 3 || words[2].size() != fingerprint_size ||
      !std::ranges::all_of(words[2], absl::ascii_isxdigit)) {
    return std::nullopt;
  }
  return Identity{support::percent_decoded(words[0]), words[1], words[2]};
}

}  // namespace

Identity identify(const diagnostics::Diagnostic& finding, const std::filesystem::path& root,
                  const source::Files& files) {
  Identity identity{".", std::string(finding.rule->name)};
  if (finding.location.has_place()) {
    identity.file = files[finding.location.file].path.lexically_proximate(root);
  }

  // A file asks for a value at whichever use happens to come first, so only the name counts.
  std::string text = absl::StrJoin(properties_asked_by(finding), "\n");
  if (text.empty()) {
    text = without_numbers(absl::StrReplaceAll(finding.message, {{(root / "").native(), ""}}));
    text += finding.location.has_place() ? "\n" + marked_text(finding.location, files) : "";
  }

  text = fmt::format("{}\n{}\n{}", identity.file, identity.rule, text);
  identity.fingerprint = fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
  return identity;
}

bool starts_like_baseline(std::string_view bytes) {
  return support::without_byte_order_mark(bytes).starts_with(baseline_label);
}

Baseline parse_baseline(const source::File& file, diagnostics::Diagnostics& out) {
  const auto report = [&](std::uint32_t line, std::string message) -> diagnostics::Diagnostic& {
    const std::uint32_t start = file.line_starts[line - 1];
    return out.report(diagnostics::rules::bad_baseline, {file.id, start, start},
                      std::move(message));
  };

  if (!starts_like_baseline(file.text)) {
    report(1, "this file is not a baseline")
        .help("name a file that `--write-baseline FILE` has written");
    return {};
  }
  if (support::trimmed(file.line(1)) != baseline_heading) {
    report(1, "this baseline is of a format that this pwc does not know")
        .help("upgrade pwc, or write the file again with `--write-baseline FILE`");
    return {};
  }

  Baseline baseline;
  std::optional<std::uint32_t> damaged_line;

  for (std::uint32_t number = 2; number <= file.line_starts.size(); ++number) {
    const std::string_view line = support::trimmed(file.line(number));
    if (line.empty() || line.starts_with('#')) {
      continue;
    }

    if (const std::optional<Identity> entry = parse_entry(line)) {
      baseline.insert(*entry);
    } else if (!damaged_line) {
      damaged_line = number;
    }
  }

  if (damaged_line || file.fault) {
    report(damaged_line.value_or(file.line_starts.size()),
           "this line of the baseline is not `FILE RULE FINGERPRINT`")
        .help("mend the line, or write the file again with `--write-baseline FILE`");
  }
  return baseline;
}

std::string format_baseline(const Baseline& baseline) {
  std::string text = fmt::format(
      "{}\n# `pwc check` does not show these findings. `--write-baseline` writes this file.\n",
      baseline_heading);

  for (const Identity& entry : baseline) {
    text += fmt::format("{} {} {}\n", support::percent_encoded(entry.file, "/-._~+=@,"), entry.rule,
                        entry.fingerprint);
  }
  return text;
}

}  // namespace pwc::project
