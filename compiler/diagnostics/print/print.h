// Findings as people and programs read them. Paths are relative to the current folder.

#pragma once

#include <span>
#include <string>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/source/files.h"

namespace pwc::diagnostics {

using Findings = std::span<const Diagnostic>;

std::string to_text(Findings findings, const source::Files& files, bool in_colour);
std::string to_json(Findings findings, const source::Files& files);

}  // namespace pwc::diagnostics
