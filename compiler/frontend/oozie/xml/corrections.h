// These are the fixes for what does not fit a schema.

#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/xml/element.h"
#include "compiler/source/files.h"

namespace pwc::frontend::oozie::xml {

// The name is written once in each of the `places`. If it is a slip for one of the candidates, it
// becomes that.
bool correct(diagnostics::Diagnostic& found, std::string& name,
             const std::vector<std::string>& candidates,
             std::initializer_list<source::Location> places);

// The children are put in this order. Each takes along the comments and blanks before it.
diagnostics::Fix reordering(const Element& element, const std::vector<std::size_t>& order,
                            const source::File& file);

}  // namespace pwc::frontend::oozie::xml
