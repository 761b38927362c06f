// Findings are written out here for people and programs. Paths are relative to the current folder.

#pragma once

#include <span>
#include <string>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/source/files.h"

namespace pwc::diagnostics {

using Findings = std::span<const Diagnostic>;

struct TextStyle {
  bool in_colour = false;

  // A verbose text has each finding and note in full, in the order of their places.
  bool is_verbose = true;

  // Each note of this rule is shown, even in a text that is not verbose.
  const Rule* unfolded_rule = nullptr;
};

// The text ends with what to do next, and with the number of findings. It is empty if there are
// none.
std::string to_text(Findings findings, const source::Files& files, TextStyle style = {});

std::string to_json(Findings findings, const source::Files& files);
std::string to_sarif(Findings findings, const source::Files& files);
std::string to_github(Findings findings, const source::Files& files);

// For formats that show one text, the message, its label and its notes get a line each.
std::string full_message(const Diagnostic& found, const source::Files& files);

}  // namespace pwc::diagnostics
