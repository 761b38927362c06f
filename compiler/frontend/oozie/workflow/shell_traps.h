// A command line that works in a terminal is often pasted into an action, where no shell reads it.

#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/diagnostics/fix.h"
#include "compiler/frontend/oozie/workflow/step.h"
#include "compiler/frontend/oozie/workflow/written_words.h"

namespace pwc::frontend::oozie::workflow {

// This is the text of one element of an action, with a mask for each part that is not known.
struct ActionText {
  const Step& step;
  std::string_view element;
  std::string line;
  std::vector<WrittenWord> words;

  // This is what `program_of` gives.
  std::string_view program;

  // These are the texts of its neighbours of the same name.
  std::string_view previous;
  std::string_view next;

  bool is(std::string_view type, std::string_view name) const {
    return step.work->name == type && element == name;
  }

  bool is_argument() const { return element == "arg" || element == "argument"; }

  // A shell's or an interpreter's `-c` takes code, in which anything may stand.
  bool is_code() const { return previous == "-c" || previous == "-e" || previous == "-lc"; }

  WrittenWord whole() const { return {0, line.size()}; }
};

// A trap is a part of such a text that does not do what it would in a shell.
struct Trap {
  WrittenWord place;
  std::string message;
  std::string help;

  // A fix puts these texts for parts of the line, or else gives each word an element of this name.
  std::vector<std::pair<WrittenWord, std::string>> replacements;
  std::string_view splits_into;
  diagnostics::Safety safety = diagnostics::Safety::Unsafe;
};

using Traps = std::vector<Trap>;

Traps find_traps(const ActionText& text);

}  // namespace pwc::frontend::oozie::workflow
