// `pwc-run` prints through these.

#pragma once

#include <string_view>

#include "runtime/support/json.h"
#include "runtime/support/prose.h"
#include "runtime/terminal/output.h"

namespace pwc::run_cli {

using support::counted;
using support::indented;
using support::table_line;
using terminal::print_message;

// A failure to write shows when the data is flushed. All but `print_raw` make their text printable.
void print_data(std::string_view text);
void print_raw(std::string_view bytes);

// This prints a line of `--format jsonl`.
void print_row(const support::Json& row);

}  // namespace pwc::run_cli
