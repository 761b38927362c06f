// Python source text. A piece of code may have several lines, and is indented as a whole.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/time/civil.h"

namespace pwc::backend::airflow {

using Codes = std::vector<std::string>;

void append_all(Codes& codes, const Codes& more);

// What goes between double quotes. A byte that is not UTF-8 becomes the surrogate that stands
// for it.
std::string escaped(std::string_view text);

std::string string_literal(std::string_view text);
Codes string_literals(const std::vector<std::string>& texts);

// In ISO 8601.
std::string instant_literal(time::Instant time);

// One line, with its line end.
std::string comment(std::string_view text);

std::string indented(std::string_view code);

// On one line if that is short, and otherwise one item a line.
std::string bracketed(std::string_view open, const Codes& items, std::string_view close);

// For items that are short and many: as many a line as fit.
std::string packed_list(const Codes& items);

std::string list_of(const Codes& items);
std::string call_of(std::string_view function, const Codes& arguments);

// A function of the variable `run`.
std::string of_run(std::string_view code);

}  // namespace pwc::backend::airflow
