#include "runtime/el/java_regex.h"

#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "runtime/el/calls.h"
#include "runtime/el/java_pattern.h"
#include "runtime/support/utf8.h"

namespace pwc::el {
namespace {

constexpr std::size_t max_replaced_size = std::size_t{1} << 20;

PCRE2_SPTR bytes_of(const std::string& text) {
  return reinterpret_cast<PCRE2_SPTR>(text.c_str());
}

pcre2_code* compile_pattern(const std::string& pattern, JavaRegex::Syntax syntax) {
  const std::string translated = syntax == JavaRegex::Syntax::Java ? to_pcre(pattern) : pattern;
  int error = 0;
  std::size_t offset = 0;

  pcre2_code* compiled =
      pcre2_compile(bytes_of(translated), translated.size(), PCRE2_UTF | PCRE2_MATCH_INVALID_UTF,
                    &error, &offset, nullptr);
  if (compiled == nullptr) {
    std::array<PCRE2_UCHAR, 256> reason{};
    pcre2_get_error_message(error, reason.data(), reason.size());
    throw CallError(absl::StrFormat("`%s` is not a regular expression: %s", pattern,
                                    reinterpret_cast<const char*>(reason.data())));
  }
  return compiled;
}

}  // namespace

JavaRegex::JavaRegex(const std::string& pattern, Syntax syntax)
    : compiled_(compile_pattern(pattern, syntax), pcre2_code_free) {}

std::string JavaRegex::expand_groups(const std::string& replacement, const Match& match) const {
  const std::size_t group_count = match.groups.size();
  const auto digit_at = [&](std::size_t index) -> std::size_t {
    return absl::ascii_isdigit(replacement[index]) ? replacement[index] - '0' : group_count;
  };

  std::string out;
  for (std::size_t index = 0; index < replacement.size(); ++index) {
    const char byte = replacement[index];
    if (byte != '$' && byte != '\\') {
      out += byte;
      continue;
    }
    if (byte == '\\' && index + 1 < replacement.size()) {
      out += replacement[++index];
      continue;
    }

    // A further digit counts if there is such a group.
    std::size_t group = digit_at(++index);
    while (group < group_count && 10 * group + digit_at(index + 1) < group_count) {
      group = 10 * group + digit_at(++index);
    }

    if (const std::size_t end = replacement.find('}', index);
        replacement[index] == '{' && end != std::string::npos) {
      const std::string name = replacement.substr(index + 1, end - index - 1);
      const int number = pcre2_substring_number_from_name(compiled_.get(), bytes_of(name));
      group = number < 0 ? group_count : number;
      index = end;
    }

    if (group >= group_count) {
      throw CallError(absl::StrFormat("the replacement `%s` has a stray `%c`", replacement, byte));
    }
    out += match.groups[group];
  }
  return out;
}

std::string JavaRegex::replace_all(const std::string& text, const std::string& replacement) const {
  std::string out;
  std::size_t done = 0;

  for (const Match& match : find_all(text)) {
    out += text.substr(done, match.begin - done) + expand_groups(replacement, match);
    done = match.end;

    if (out.size() > max_replaced_size) {
      throw CallError("a replacement gives a text of more than 1 MiB");
    }
  }
  return out + text.substr(done);
}

std::vector<std::string> JavaRegex::split(const std::string& text) const {
  std::vector<std::string> pieces;
  std::size_t done = 0;

  for (const Match& match : find_all(text)) {
    if (match.end > 0) {
      pieces.push_back(text.substr(done, match.begin - done));
      done = match.end;
    }
  }
  pieces.push_back(text.substr(done));

  while (done > 0 && !pieces.empty() && pieces.back().empty()) {
    pieces.pop_back();
  }
  return pieces;
}

std::vector<JavaRegex::Match> JavaRegex::find_all(const std::string& text) const {
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
      pcre2_match_data_create_from_pattern(compiled_.get(), nullptr), pcre2_match_data_free);
  std::vector<Match> matches;

  for (std::size_t from = 0; from <= text.size();) {
    const int status =
        pcre2_match(compiled_.get(), bytes_of(text), text.size(), from, 0, data.get(), nullptr);
    if (status == PCRE2_ERROR_NOMATCH) {
      break;
    }
    if (status < 0) {
      throw CallError("a regular expression takes too long to match");
    }

    const std::size_t* ends = pcre2_get_ovector_pointer(data.get());
    Match& match = matches.emplace_back(Match{ends[0], ends[1]});
    for (std::size_t group = 0; group < pcre2_get_ovector_count(data.get()); ++group) {
      const std::size_t begin = ends[2 * group];
      match.groups.push_back(
          begin == PCRE2_UNSET ? "" : text.substr(begin, ends[2 * group + 1] - begin));
    }

    // An empty match moves on by one character.
    from = match.end + (match.begin == match.end ? 1 : 0);
    while (from < text.size() && support::continues_character(text[from])) {
      ++from;
    }
  }
  return matches;
}

}  // namespace pwc::el
