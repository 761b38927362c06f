#pragma once

#include <cstdint>
#include <string>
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

// A pass knows a value, but seldom just where it is written, so it may give an edit any location
// around the original. This narrows each location to the original. A fix is dropped if one of its
// locations does not hold that exactly once as whole words, as when the value is computed, or
// written with escapes.
void narrow_fixes(std::vector<Fix>& fixes, const source::Files& files);

}  // namespace pwc::diagnostics
