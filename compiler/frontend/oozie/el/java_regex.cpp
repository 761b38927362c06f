#include "compiler/frontend/oozie/el/java_regex.h"

#include <array>
#include <cctype>

#include <fmt/core.h>
#include <oniguruma.h>

#include "compiler/frontend/oozie/el/value.h"

namespace pwc::frontend::oozie::el {
namespace {

constexpr unsigned long max_retries = 1'000'000;
constexpr std::size_t max_replaced_size = std::size_t{1} << 20;

const OnigUChar* bytes_at(const std::string& text, std::size_t offset) {
  return reinterpret_cast<const OnigUChar*>(text.data()) + offset;
}

OnigRegex compile_pattern(const std::string& pattern) {
  OnigEncoding encoding = ONIG_ENCODING_UTF8;
  static const int initialised = onig_initialize(&encoding, 1);

  OnigRegex compiled = nullptr;
  OnigErrorInfo where{};
  const OnigOptionType options =
      ONIG_OPTION_WORD_IS_ASCII | ONIG_OPTION_DIGIT_IS_ASCII | ONIG_OPTION_SPACE_IS_ASCII;
  const int status =
      initialised != ONIG_NORMAL
          ? initialised
          : onig_new(&compiled, bytes_at(pattern, 0), bytes_at(pattern, pattern.size()), options,
                     encoding, ONIG_SYNTAX_JAVA, &where);

  if (status != ONIG_NORMAL) {
    std::array<OnigUChar, ONIG_MAX_ERROR_MESSAGE_LEN> reason{};
    onig_error_code_to_str(reason.data(), status, &where);
    throw Refusal{fmt::format("`{}` is not a regular expression: {}", pattern,
                              reinterpret_cast<const char*>(reason.data())),
                  pattern};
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
      throw Refusal{fmt::format("the replacement `{}` has a stray `{}`", replacement, byte),
                    replacement};
    }
    out += byte == '$' ? groups[group] : std::string(1, replacement[index]);
  }
  return out;
}

}  // namespace

JavaRegex::JavaRegex(const std::string& pattern) : compiled_(compile_pattern(pattern), onig_free) {}

std::string JavaRegex::replace_all(const std::string& text, const std::string& replacement) const {
  std::string out;
  std::size_t done = 0;

  for (const Match& match : find_all(text)) {
    out += text.substr(done, match.begin - done) + expand_groups(replacement, match.groups);
    done = match.end;

    if (out.size() > max_replaced_size) {
      throw Inexpressible{"a text of more than 1 MiB"};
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
  const auto free_region = [](OnigRegion* region) { onig_region_free(region, 1); };
  const std::unique_ptr<OnigRegion, decltype(free_region)> region(onig_region_new());
  const std::unique_ptr<OnigMatchParam, decltype(&onig_free_match_param)> limits(
      onig_new_match_param(), onig_free_match_param);
  onig_set_retry_limit_in_search_of_match_param(limits.get(), max_retries);

  const OnigUChar* end = bytes_at(text, text.size());
  std::vector<Match> matches;

  for (std::size_t from = 0; from <= text.size();) {
    const int status =
        onig_search_with_param(compiled_.get(), bytes_at(text, 0), end, bytes_at(text, from), end,
                               region.get(), ONIG_OPTION_NONE, limits.get());
    if (status == ONIG_MISMATCH) {
      break;
    }
    if (status < 0) {
      throw Inexpressible{"a regular expression that takes this long to match"};
    }

    Match& match = matches.emplace_back();
    match.begin = region->beg[0];
    match.end = region->end[0];
    for (int group = 0; group < region->num_regs; ++group) {
      const int begin = region->beg[group];
      match.groups.push_back(begin < 0 ? "" : text.substr(begin, region->end[group] - begin));
    }

    // An empty match moves on by one character.
    from = match.end;
    from += match.begin == match.end ? ONIGENC_MBC_ENC_LEN(ONIG_ENCODING_UTF8, bytes_at(text, from))
                                     : 0;
  }
  return matches;
}

}  // namespace pwc::frontend::oozie::el
