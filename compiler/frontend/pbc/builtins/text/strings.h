// The methods of this folder share these helpers. A "plain" function is one written for constants,
// which `lift` carries over dates.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::strings {

// An extent is a stretch of a string's bytes.
struct Extent {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool is_empty() const { return begin == end; }

  std::string_view of(std::string_view string) const { return string.substr(begin, end - begin); }

  bool operator==(const Extent&) const = default;
};

const ir::Text& self_text(const Call& call);

// A plain function gets its receiver here, and is charged for one pass over it.
const std::string& self_string(const Call& call);

String& new_string(Machine& machine, std::string_view string);

// The string is added to the elements of a new array, within the limits.
void push_string(Machine& machine, std::vector<Value>& elements, std::string_view string);

// These append, within the limits, to a text or string that is not an object yet.
void grow(Machine& machine, ir::Text& text, const ir::Text& more);
void grow(Machine& machine, std::string& string, std::string_view more);

// The receiver gets the new text, and is returned.
Value assign(Call& call, ir::Text text);

// With these, a method table defines `strip!` by way of `strip`, and so on. The first gives nil if
// nothing changes.
Value in_place_or_nil(Call& call);
Value in_place(Call& call);

// The call is passed on to the method of the same name without the `!`.
Value without_bang(Call& call);

// A plain function is lifted here over operands other than those of the call.
Value lifted(Machine& machine, Function plain, Trait trait, const Value& self,
             std::vector<Value> arguments = {});

constexpr Trait blind_if(bool is_blind) {
  return is_blind ? Trait::DigitBlind : Trait::Pure;
}

// A needle is blind if searching for it cannot tell one digit from another.
bool is_blind_needle(const ir::Text& needle);

// The plain function that is lifted searches the receiver for the strings among its arguments.
Value lift_search(Call& call, Function plain);

// These cut bytes out of a string, which may depend on the date.
ir::Text cut(Machine& machine, String& string, Extent extent);
ir::Text cut_from(Machine& machine, String& string, std::size_t begin);

// The result is the byte at which a character starts, and is pinned. A negative index counts from
// the end. The result is empty for an index outside the string, whose end is inside.
std::optional<std::size_t> byte_position(Machine& machine, String& string, std::int64_t index);

// The index is that of the character that starts at the byte `position`.
Value character_index(Machine& machine, String& string, std::size_t position);

// The search is like `std::string_view::find`, but never quadratic.
std::size_t find_bytes(std::string_view string, std::string_view needle, std::size_t from = 0);

// The result is the last place, up to `from`, at which `needle` starts.
std::size_t find_last_bytes(Machine& machine, std::string_view string, std::string_view needle,
                            std::size_t from);

// A code that no character has raises RangeError.
std::string character_of(Machine& machine, std::int64_t code);

// Bytes that are not UTF-8 are refused, since no string may hold them.
void expect_utf8(Machine& machine, std::string_view bytes);

}  // namespace pwc::frontend::pbc::strings
