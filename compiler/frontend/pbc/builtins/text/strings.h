// What the methods of this folder share. A "plain" function is one written for constants, which
// `lift` carries over dates.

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

// Bytes of a string.
struct Extent {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool is_empty() const { return begin == end; }

  std::string_view of(std::string_view string) const { return string.substr(begin, end - begin); }

  bool operator==(const Extent&) const = default;
};

const ir::Text& self_text(const Call& call);

// The receiver of a plain function. Charges for one pass over it.
const std::string& self_string(const Call& call);

String& new_string(Machine& machine, std::string_view string);

// Adds a string to the elements of a new array, within the limits.
void push_string(Machine& machine, std::vector<Value>& elements, std::string_view string);

// Appends within the limits, to a text or string that is not an object yet.
void grow(Machine& machine, ir::Text& text, const ir::Text& more);
void grow(Machine& machine, std::string& string, std::string_view more);

// Replaces the text of the receiver, and returns the receiver.
Value assign(Call& call, ir::Text text);

// For the table: `strip!` by way of `strip`, and so on. The first gives nil if nothing changes.
Value in_place_or_nil(Call& call);
Value in_place(Call& call);

// Calls the method whose name is that of the call without its `!`.
Value without_bang(Call& call);

// Lifts a plain function over operands other than those of the call.
Value lifted(Machine& machine, Function plain, Trait trait, const Value& self,
             std::vector<Value> arguments = {});

constexpr Trait blind_if(bool is_blind) {
  return is_blind ? Trait::DigitBlind : Trait::Pure;
}

// Whether searching for this cannot tell one digit from another.
bool is_blind_needle(const ir::Text& needle);

// Lifts a plain function that searches the receiver for the strings among its arguments.
Value lift_search(Call& call, Function plain);

// The bytes of a string, which may depend on the date.
ir::Text cut(Machine& machine, String& string, Extent extent);
ir::Text cut_from(Machine& machine, String& string, std::size_t begin);

// The byte at which a character starts. A negative index counts from the end. Nothing if it is
// outside the string, whose end is inside. Pins the answer.
std::optional<std::size_t> byte_position(Machine& machine, String& string, std::int64_t index);

// The index of the character that starts at a byte.
Value character_index(Machine& machine, String& string, std::size_t position);

// As `std::string_view::find`, but never quadratic.
std::size_t find_bytes(std::string_view string, std::string_view needle, std::size_t from = 0);

// The last place, up to `from`, at which `needle` starts.
std::size_t find_last_bytes(Machine& machine, std::string_view string, std::string_view needle,
                            std::size_t from);

// The character with a code. Raises RangeError if there is none.
std::string character_of(Machine& machine, std::int64_t code);

// Refuses bytes that are not UTF-8, which no string may hold.
void expect_utf8(Machine& machine, std::string_view bytes);

}  // namespace pwc::frontend::pbc::strings
