// These functions write Python source. A piece may have several lines, and is indented as a whole.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/time/civil.h"

namespace pwc::backend::airflow {

using Codes = std::vector<std::string>;

void append_all(Codes& codes, const Codes& more);

// The result goes between double quotes. A byte that is not UTF-8 becomes the surrogate that stands
// for it.
std::string escaped(std::string_view text);

std::string string_literal(std::string_view text);
Codes string_literals(const std::vector<std::string>& texts);

// The time is written in ISO 8601.
std::string instant_literal(time::Instant time);

// The comment is one line, with its line end.
std::string comment(std::string_view text);

std::string indented(std::string_view code);

// The items share one line if that is short, and otherwise each has its own.
std::string bracketed(std::string_view open, const Codes& items, std::string_view close);

// A line takes as many items as fit, which suits items that are short and many.
std::string packed_list(const Codes& items);

std::string list_of(const Codes& items);
std::string call_of(std::string_view function, const Codes& arguments);

// The code becomes a function of the variable `run`.
std::string of_run(std::string_view code);

}  // namespace pwc::backend::airflow
