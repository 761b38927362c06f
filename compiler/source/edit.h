#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/location.h"

namespace pwc::source {

// An edit is in terms of a file's text, which has no byte-order mark and "\n" for each line end.
struct Edit {
  Location location;

  // The original is what the location holds before the edit.
  std::string original;

  std::string replacement;

  // With this, the whole file also gets "\n" for each line end, and loses its byte-order mark.
  bool makes_unix_text = false;

  auto operator<=>(const Edit&) const = default;
};

// The edits of one file are applied to its bytes as they are saved. A byte-order mark, all line
// ends and bytes that are not UTF-8 stay, and a new line ends as the first one does. An edit that
// is given twice is made once. There is no result if edits overlap, if one takes in a byte that is
// not UTF-8, or if the file no longer has an edit's original.
std::optional<std::string> apply_edits(std::string_view saved, std::vector<Edit> edits);

}  // namespace pwc::source
