#pragma once

#include <map>
#include <string>
#include <string_view>

#include "compiler/diagnostics/fix.h"

namespace pwc::project {

// A draft gathers settings for a new pwc.toml. Only the safe ones take effect in its text: the
// others are comments, which the user completes.
class SettingsDraft {
 public:
  // The remark follows the value as a comment. A key keeps its first value, unless that is a list
  // or a narrower limit.
  void add(const diagnostics::SettingFix& fix, const std::string& remark);

  // The text is valid TOML, also with any of the commented settings put into effect.
  std::string text() const;

 private:
  struct Line {
    bool is_in_effect = false;
    std::string remark;
  };

  struct Entry {
    diagnostics::SettingFix first;
    Line line;

    // Only a list has items.
    std::map<std::string, Line> items;
  };

  static std::string format(const Line& line, const std::string& code);
  static std::string format(const Entry& entry);

  // The entries are by table, and then by key.
  std::map<std::string, std::map<std::string, Entry>> tables_;
};

// Bytes that are not UTF-8 become U+FFFD, since TOML has no way to write them.
std::string toml_string(std::string_view text);

}  // namespace pwc::project
