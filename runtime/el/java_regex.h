#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

struct pcre2_real_code_8;

namespace pwc::el {

// The regular expression is in Java's syntax. Faults are thrown as a CallError.
class JavaRegex {
 public:
  // PCRE2's own syntax is for patterns that do not come from Oozie's sources.
  enum class Syntax : bool { Java, Pcre };

  explicit JavaRegex(const std::string& pattern, Syntax syntax = Syntax::Java);

  bool is_found_in(const std::string& text) const { return !find_all(text).empty(); }

  // As in `String.replaceAll`, `$1` and `${name}` are groups, and a backslash quotes the next
  // character.
  std::string replace_all(const std::string& text, const std::string& replacement) const;

  // Empty pieces at the end are dropped, as `String.split` drops them.
  std::vector<std::string> split(const std::string& text) const;

 private:
  struct Match {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<std::string> groups;
  };

  std::vector<Match> find_all(const std::string& text) const;
  std::string expand_groups(const std::string& replacement, const Match& match) const;

  std::unique_ptr<pcre2_real_code_8, void (*)(pcre2_real_code_8*)> compiled_;
};

}  // namespace pwc::el
