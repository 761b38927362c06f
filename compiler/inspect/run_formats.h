// All that there is to say of one run, for people and for programs.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/inspect/run_view.h"

namespace pwc::inspect {

struct Detail {
  std::string_view label;
  std::string value;
};

// Leaves out what has its default value. A list gives a detail for each member.
std::vector<Detail> details_of(const RunView& run);

// The id, and under it a labelled line for each detail.
std::string run_to_text(const RunView& run);

// One line, with its line end.
std::string run_to_json(const RunView& run);

// An argument as one would type it into a shell.
std::string shell_word(const std::string& word);

}  // namespace pwc::inspect
