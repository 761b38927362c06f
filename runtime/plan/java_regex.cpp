#include "runtime/plan/java_regex.h"

#include <array>
#include <cctype>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_format.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "runtime/plan/calls.h"

namespace pwc::plan {
namespace {

constexpr std::size_t max_replaced_size = std::size_t{1} << 20;

PCRE2_SPTR bytes_of(const std::string& text) {
  return reinterpret_cast<PCRE2_SPTR>(text.c_str());
}

// PCRE reads Java's syntax, but for classes such as `\p{Punct}`, which it calls `[:punct:]`.
std::string with_posix_classes(const std::string& pattern) {
  constexpr const char* classes =
      " alnum alpha ascii blank cntrl digit graph lower print punct space upper xdigit ";
  std::string out;
  bool is_in_set = false;

  for (std::size_t index = 0; index < pattern.size(); ++index) {
    if (pattern[index] != '\\') {
      is_in_set = pattern[index] == '[' || (is_in_set && pattern[index] != ']');
      out += pattern[index];
      continue;
    }

    const std::size_t end = pattern.find('}', index);
    const bool is_class =
        absl::EqualsIgnoreCase(pattern.substr(index, 3), "\\p{") && end != std::string::npos;
    const std::string name =
        is_class ? absl::AsciiStrToLower(pattern.substr(index + 3, end - index - 3)) : "";

    if (absl::StrContains(classes, " " + name + " ")) {
      const std::string posix = (pattern[index + 1] == 'P' ? "[:^" : "[:") + name + ":]";
      out += is_in_set ? posix : "[" + posix + "]";
      index = end;
    } else {
      out += pattern.substr(index++, 2);
    }
  }
  return out;
}

pcre2_code* compile_pattern(const std::string& pattern) {
  const std::string translated = with_posix_classes(pattern);
  int error = 0;
  std::size_t offset = 0;

  pcre2_code* compiled =
      pcre2_compile(bytes_of(translated), translated.size(),
                    PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_ALT_BSUX, &error, &offset, nullptr);
  if (compiled == nullptr) {
    std::array<PCRE2_UCHAR, 256> reason{};
    pcre2_get_error_message(error, reason.data(), reason.size());
    throw CallError(absl::StrFormat("`%s` is not a regular expression: %s", pattern,
                                    reinterpret_cast<const char*>(reason.data())));
  }
  return compiled;
}

std::string expand_groups(const std::string& replacement, const std::vector<std::string>& groups) {
  std::string out;

  for (std::size_t index = 0; index < replacement.size(); ++index) {
    const char byte = replacement[index];
    if (byte != '$' && byte != '\\') {
      out += byte;
      continue;
    }

    const unsigned char next = replacement[++index];
    const std::size_t group = std::isdigit(next) != 0 ? next - '0' : groups.size();
    if (next == '\0' || (byte == '$' && group >= groups.size())) {
      throw CallError(absl::StrFormat("the replacement `%s` has a stray `%c`", replacement, byte));
    }
    out += byte == '$' ? groups[group] : std::string(1, replacement[index]);
  }
  return out;
}

}  // namespace

JavaRegex::JavaRegex(const std::string& pattern)
    : compiled_(compile_pattern(pattern), pcre2_code_free) {}

std::string JavaRegex::replace_all(const std::string& text, const std::string& replacement) const {
  std::string out;
  std::size_t done = 0;

  for (const Match& match : find_all(text)) {
    out += text.substr(done, match.begin - done) + expand_groups(replacement, match.groups);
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
    while (from < text.size() && (static_cast<unsigned char>(text[from]) & 0xC0) == 0x80) {
      ++from;
    }
  }
  return matches;
}

}  // namespace pwc::plan
