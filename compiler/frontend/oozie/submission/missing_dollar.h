#pragma once

#include <optional>

#include "compiler/frontend/context.h"
#include "compiler/frontend/oozie/el/signatures.h"
#include "compiler/frontend/oozie/submission/configuration.h"
#include "compiler/frontend/oozie/xml/element.h"

namespace pwc::frontend::oozie {

// Braces are common in JSON, globs and templates, so they count only around the name of a property
// that is set, a time field, or a call of one of Oozie's functions. A text has no phase if Oozie
// evaluates no call in it.
void check_missing_dollar(const xml::Text& text, const Configuration& configuration,
                          const Context& context, std::optional<el::Phase> phase = {});

// An unclosed `${` is an error in an expression, but not in the value of a property.
void check_unclosed_placeholder(const xml::Text& text, const Configuration& configuration,
                                const Context& context);

}  // namespace pwc::frontend::oozie
