#include "compiler/checks/missing_names.h"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "runtime/plan/shape.h"

namespace pwc::checks {
namespace {

bool takes_any_text(char sign) {
  return sign == '*' || sign == plan::any_hole;
}

bool is_wildcard(char sign) {
  return takes_any_text(sign) || sign == plan::digits_hole;
}

// A hole for digits may also stand for a sign, for padding or for a whole date.
bool is_in_number(char byte) {
  return absl::ascii_isdigit(byte) || byte == '-' || byte == ' ';
}

bool can_spell(char wildcard, char sign) {
  return takes_any_text(wildcard) ||
         (wildcard == plan::digits_hole && (is_wildcard(sign) || is_in_number(sign)));
}

std::string_view literal_start(std::string_view pattern) {
  return pattern.substr(0, std::ranges::find_if(pattern, is_wildcard) - pattern.begin());
}

// This quick test rules out most pairs: no number spells a word of the pattern.
bool lacks_word_of(std::string_view pattern, std::string_view name) {
  const auto* first = std::ranges::find_if(pattern, absl::ascii_isalpha);
  const auto* last = std::find_if(
      first, pattern.end(), [](char sign) { return is_wildcard(sign) || is_in_number(sign); });

  return name.find(std::string_view(first, last)) == name.npos &&
         std::ranges::none_of(name, takes_any_text);
}

// `reached[n]` says whether `one` so far and the first n signs of `other` can spell the same text.
bool have_name_in_common(std::string_view one, std::string_view other) {
  std::vector<char> reached(other.size() + 1);
  reached[0] = 1;

  for (std::size_t done = 0;; ++done) {
    const char sign = done < one.size() ? one[done] : '\0';
    std::vector<char> further(reached.size());

    for (std::size_t at = 0; at <= other.size(); ++at) {
      const char other_sign = at < other.size() ? other[at] : '\0';
      if (reached[at] == 0) {
        continue;
      }

      if (is_wildcard(sign) || can_spell(other_sign, sign)) {
        further[at] = 1;
      }
      if (at < other.size() && (is_wildcard(other_sign) || can_spell(sign, other_sign))) {
        reached[at + 1] = 1;
      }
      if (at < other.size() && sign == other_sign) {
        further[at + 1] = 1;
      }
    }

    if (done == one.size()) {
      return reached.back() != 0;
    }
    reached = std::move(further);
  }
}

std::vector<std::string> starts_of(const std::vector<std::string>& patterns) {
  std::vector<std::string> starts;
  starts.reserve(patterns.size());

  for (const std::string& pattern : patterns) {
    starts.push_back(std::string(literal_start(pattern)) + "*");
  }
  return starts;
}

// A final slash makes no difference to a URI.
std::string_view without_final_slash(std::string_view name) {
  return name.substr(0, name.find_last_not_of('/') + 1);
}

}  // namespace

MissingNames::MissingNames(const std::set<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    patterns_.emplace_back(without_final_slash(pattern));
  }
  starts_ = plan::Patterns(starts_of(patterns_));
}

bool MissingNames::may_include(std::string_view name) const {
  name = without_final_slash(name);

  return std::ranges::any_of(starts_.candidates(literal_start(name)), [&](std::size_t position) {
    const std::string& pattern = patterns_[position];
    return !lacks_word_of(pattern, name) && have_name_in_common(pattern, name);
  });
}

}  // namespace pwc::checks
