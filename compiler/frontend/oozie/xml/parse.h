#pragma once

#include <optional>
#include <string_view>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/oozie/xml/element.h"

namespace pwc::frontend::oozie::xml {

// The root element. Nothing, and a finding, when the text is not well formed.
std::optional<Element> parse(std::string_view text, source::FileId file,
                             diagnostics::Diagnostics& out);

// The root's name without a prefix, however broken the rest is. Empty when there is none.
std::string root_name(std::string_view text);

}  // namespace pwc::frontend::oozie::xml
