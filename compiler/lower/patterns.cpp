#include "compiler/lower/patterns.h"

#include <algorithm>
#include <string>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

namespace pwc::lower {
namespace {

// One `0` replaces each stretch of what a number is printed with: `s3_2027-01` gives `s0_0`.
std::string with_numbers_masked(std::string_view text) {
  std::string outline;
  for (const char byte : text) {
    if (!absl::ascii_isdigit(static_cast<unsigned char>(byte)) && byte != '-' && byte != ' ') {
      outline += byte;
    } else if (!outline.ends_with('0')) {
      outline += '0';
    }
  }
  return outline;
}

}  // namespace

bool may_pick_names(std::string_view pattern, const plan::Shape& shape,
                    const plan::Expressions& expressions) {
  const std::string_view head = pattern.substr(0, pattern.find('*'));
  if (shape.pieces.empty() || !(head.starts_with(shape.prefix) || shape.prefix.starts_with(head))) {
    return false;
  }

  std::string sample(shape.prefix);
  const std::size_t first_number_end = with_numbers_masked(sample + "0").size();

  for (const plan::Piece& piece : shape.pieces) {
    if (const auto* literal = std::get_if<plan::Literal>(&piece)) {
      sample += expressions.strings[literal->string];
    } else if (std::holds_alternative<plan::Digits>(piece)) {
      sample += '0';
    } else {
      // A word such as `Mon` could be any text.
      return true;
    }
  }

  const std::string outline = with_numbers_masked(sample.append(shape.suffix));
  const std::vector<std::string> parts = absl::StrSplit(with_numbers_masked(pattern), '*');

  return std::ranges::any_of(parts, [&](const std::string& part) {
    const std::size_t earliest = first_number_end - std::min(first_number_end, part.size());
    return absl::StrContains(part, '0') && outline.find(part, earliest) != std::string::npos;
  });
}

}  // namespace pwc::lower
