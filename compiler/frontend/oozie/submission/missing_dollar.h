#pragma once

#include "compiler/frontend/context.h"
#include "compiler/frontend/oozie/submission/configuration.h"
#include "compiler/frontend/oozie/xml/element.h"

namespace pwc::frontend::oozie {

// Braces are common in JSON, globs and templates, so they count only around the name of a property
// that is set, a time field, or a call of one of Oozie's functions.
void check_missing_dollar(const xml::Text& text, const Configuration& configuration,
                          const Context& context);

// An unclosed `${` is an error in an expression, but not in the value of a property.
void check_unclosed_placeholder(const xml::Text& text, const Configuration& configuration,
                                const Context& context);

}  // namespace pwc::frontend::oozie
