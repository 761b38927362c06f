// A search is for somebody who is typing, so it reads no plan and takes no longer for a long
// history.

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/operations/context.h"

namespace pwc::operations {

struct SearchResult {
  std::vector<store::JobRecord> jobs;
  std::vector<store::Record> runs;
};

// A name or id is found if it holds each of the text's words, whatever the case of their ASCII
// letters. The runs are those of the date in the text. Without one, they are the unfinished ones
// and those of the last date. Each list has its best few, and the best comes first.
SearchResult search(const Context& context, const std::string& text, std::size_t limit);

}  // namespace pwc::operations
