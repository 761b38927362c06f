// A scope gives the expressions of one text their variables, constants and functions.

#pragma once

#include <string_view>

#include "compiler/frontend/oozie/el/syntax.h"
#include "compiler/frontend/oozie/submission/application_reader.h"

namespace pwc::frontend::oozie {

// The reader is told of each mistake and missing value. The result is not trimmed.
EvaluatedText evaluate_in_scope(const el::Template& parsed, const xml::Text& text, el::Phase phase,
                                const Functions& functions, ApplicationReader& reader);

// Only such a text can hold a secret. Any other is needed before a run starts, or names it.
bool is_passed_on(el::Phase phase);

// Workflows have constants such as `GB`.
bool is_workflow_constant(std::string_view name);

}  // namespace pwc::frontend::oozie
