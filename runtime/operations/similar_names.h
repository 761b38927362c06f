// These answer a name that was not found with those that were probably meant.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/store/store.h"

namespace pwc::operations {

// This gives the first date that stands in a text.
std::optional<time::Day> date_in(const std::string& text);

// The result has the last few names that hold the text, or else those that it may be a slip for.
std::vector<std::string> similar_names(const std::string& text,
                                       const std::vector<std::string>& names);

// Only runs near the date in the text are looked at, or else the latest.
std::vector<std::string> similar_ids(store::Store& store, const std::string& text);

}  // namespace pwc::operations
