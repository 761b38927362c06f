// A placeholder that a build or a deploy script has yet to fill in is no mistake. Its value is
// asked for by name, like one that is given at submission.

#pragma once

#include <string>

#include "compiler/frontend/oozie/submission/application_reader.h"

namespace pwc::frontend::oozie {

// The placeholder is given by its name and its place.
MissingVariable unfilled_variable(const xml::Text& placeholder);

// A value may be a placeholder for the property itself, as in `db=${db}`, or have names that only
// another profile of Maven sets. Those become unknown. The result is false if the property has no
// value of its own.
bool ask_for_unfilled(const std::string& name, const Setting& setting, Configuration& configuration,
                      Submission& submission);

// The result says whether the text has a name that Maven has yet to fill in.
bool ask_for_maven_names(const xml::Text& text, ApplicationReader& reader);

// The text cannot be used as it is. The result says whether it has a token, which is then the
// cause.
bool ask_for_tokens(const EvaluatedText& text, ApplicationReader& reader);

// Oozie passes the text on as it is, so a token in it may be meant for the program.
void check_tokens(const EvaluatedText& text, ApplicationReader& reader);

}  // namespace pwc::frontend::oozie
