// URLs spell a byte as `%` and two hexadecimal digits.

#pragma once

#include <string>
#include <string_view>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::codecs {

// Letters, digits and the `kept` characters stay, so a date keeps its closed form. A space among
// those becomes `+`.
ir::Text percent_encoded(const Call& call, const ir::Text& text, std::string_view kept);

// A `%` without two digits stays. A result that is not UTF-8 is refused.
String& percent_decoded(Machine& machine, std::string_view text, bool reads_plus);

// The plain function decodes its receiver, and is lifted over the call's argument.
Value lift_decoding(const Call& call, Function plain);

// Each `%` of such a text has its two digits.
bool has_whole_escapes(std::string_view text);

}  // namespace pwc::frontend::pbc::codecs
