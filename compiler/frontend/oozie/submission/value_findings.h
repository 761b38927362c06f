// These say what to do about a value that nothing sets, where `-D` would not be the answer.

#pragma once

#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/submission/application_reader.h"

namespace pwc::frontend::oozie {

// An expression of that phase reads the variable.
void advise_on_variable(MissingVariable& variable, el::Phase phase);

// A coordinator cannot be given a property that is named like one of Oozie's constants.
void advise_on_reserved_name(MissingVariable& variable);

// The call gives a time field, such as `YEAR`, of the action's nominal time.
std::string nominal_time_field(std::string_view field);

// The keys went into the text as empty parts, with no fallback.
void check_unset_keys(const std::vector<EvaluatedText::Source>& keys, const xml::Text& text,
                      ApplicationReader& reader);

}  // namespace pwc::frontend::oozie
