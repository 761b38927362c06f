#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

struct re_pattern_buffer;

namespace pwc::frontend::oozie::el {

// A regular expression in Java's syntax. Faults are thrown as a Refusal.
class JavaRegex {
 public:
  explicit JavaRegex(const std::string& pattern);

  // As `String.replaceAll`: `$1` is a group, and a backslash quotes the next character.
  std::string replace_all(const std::string& text, const std::string& replacement) const;

  // As `String.split`, which drops empty pieces at the end.
  std::vector<std::string> split(const std::string& text) const;

 private:
  struct Match {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<std::string> groups;
  };

  std::vector<Match> find_all(const std::string& text) const;

  std::unique_ptr<re_pattern_buffer, void (*)(re_pattern_buffer*)> compiled_;
};

}  // namespace pwc::frontend::oozie::el
