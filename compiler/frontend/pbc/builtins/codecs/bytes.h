// A String is always UTF-8, and the bytes of a digest are not. So they are an object of their own,
// which the functions that read bytes take in a String's place.

#pragma once

#include <string>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::codecs {

Value bytes_of_hex(Machine& machine, const ir::Text& hex);

// `lift` can carry an operand over dates only if it is a value. The operand of a text is a copy of
// the String, and that of other bytes is a Symbol of their hexadecimal digits.
Value byte_operand(const Call& call, const Value& bytes);

// A lifted function reads such an operand here.
std::string plain_bytes(Machine& machine, const Value& operand);

// An encoding of a path under `$home` would differ between checkouts, and could not be moved.
void expect_no_home(const Call& call, const ir::Text& text);

}  // namespace pwc::frontend::pbc::codecs
