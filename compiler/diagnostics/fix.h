#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "compiler/source/edit.h"

namespace pwc::source {
class Files;
}

namespace pwc::diagnostics {

enum class Safety : std::uint8_t {
  // The fix is a likely guess, which someone should look at.
  Unsafe,

  // The source can mean nothing else, so the fix may be applied unseen.
  Safe
};

// A fix is a change of the sources that takes a finding away. All of its edits belong together.
struct Fix {
  std::string title;
  std::vector<source::Edit> edits;
  Safety safety = Safety::Unsafe;
};

// A setting fix is a line of pwc.toml that answers a finding.
struct SettingFix {
  // The table's name is empty at the top level.
  std::string table;

  // The key has no quotes or escapes.
  std::string key;

  // Only the user knows a value that is left out. A list's items are added to the key's list.
  std::variant<std::monostate, std::string, std::int64_t, bool, std::vector<std::string>> value;

  // `pwc init` writes a safe one as it is, and any other as a comment.
  Safety safety = Safety::Unsafe;

  bool operator==(const SettingFix&) const = default;
};

// A pass knows a value, but seldom just where it is written, so it may give an edit any location
// around the original. This narrows each location to the original. A fix is dropped if one of its
// locations does not hold that exactly once as whole words, as when the value is computed, or
// written with escapes.
void narrow_fixes(std::vector<Fix>& fixes, const source::Files& files);

}  // namespace pwc::diagnostics
