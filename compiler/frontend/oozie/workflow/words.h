// Paths and command lines are handled here as texts with holes.

#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "compiler/ir/program.h"

namespace pwc::frontend::oozie::workflow {

using Words = std::vector<ir::Text>;

// The function takes one text, and is applied now if it can be.
ir::Text escaped(pwc::el::Function function, const ir::Text& text, ir::Program& program);

// The path may be relative to the folder, or to that folder's file system.
ir::Text resolved_in(const ir::Text& folder, const ir::Text& path, ir::Program& program);

// `support::on_name_node` is applied now if it can be, and otherwise by the run.
ir::Text on_file_system_of(const ir::Text& name_node, const ir::Text& path, ir::Program& program);

// The path has to be relative on every run.
bool is_relative_text(const ir::Text& path);

// The text is cut in two at the first or last literal `mark`. Without one, `cut` leaves the second
// part empty, and `cut_last` the first.
std::pair<ir::Text, ir::Text> cut(const ir::Text& text, char mark);
std::pair<ir::Text, ir::Text> cut_last(const ir::Text& text, char mark);

// The text is split at each of the `separators` that is not between two of the `quotes`, which are
// removed. No word is empty unless it is quoted. What a hole gives stays within its word.
Words split_words(const ir::Text& text, std::string_view separators, std::string_view quotes = "");

ir::Text join_words(const Words& words, const char* separator);

inline constexpr std::string_view blanks = " \t\r\n";

}  // namespace pwc::frontend::oozie::workflow
