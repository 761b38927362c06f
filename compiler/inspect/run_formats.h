// These formats say all that there is to say of one run or job, for people and for programs.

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

// Whatever has its default value is left out. A list gives a detail for each member.
std::vector<Detail> details_of(const RunView& run);

// These are of a job on all dates, whose templates are given. Its source comes first.
std::vector<Detail> details_of(const plan::Plan& plan, const std::vector<plan::JobId>& templates);

// The text has the id, and under it a labelled line for each detail.
std::string run_to_text(const RunView& run);

// The result is one line, with its line end.
std::string run_to_json(const RunView& run);

// The argument is written as one would type it into a shell.
std::string shell_word(const std::string& word);

}  // namespace pwc::inspect
