// `pwc-run` prints through these.

#pragma once

#include <string>
#include <string_view>

#include "runtime/terminal/output.h"

namespace pwc::run_cli {

using terminal::counted;

// A failure to write shows when the data is flushed. All but `print_raw` make their text printable.
void print_data(std::string_view text);
void print_raw(std::string_view bytes);

// The line's end is added. A message that cannot be written is dropped, and the jobs go on.
void print_message(std::string_view line);

// Each line of the text comes after the margin, and a line's end follows the last.
std::string indented(std::string_view text, std::string_view margin);

// This takes the padding of empty columns off the end of a table's line, and adds the line's end.
std::string table_line(std::string line);

}  // namespace pwc::run_cli
