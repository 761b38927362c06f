// These functions work on a text around its holes. Unlike `lift`, they pin nothing: names of
// months, numbers of varying width and joined spans stay as they are.

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc::strings {

// The answer is false only if none of the ASCII `characters` is in the text on any day.
bool may_contain(Machine& machine, const ir::Text& text, std::string_view characters);

ir::Text hole_text(const ir::Text& text, std::size_t index);

// The text loses so many bytes of the literals with which it begins and ends.
ir::Text without_edges(const ir::Text& text, std::size_t front, std::size_t back);

// What such a map does to a string is what it does to each character.
using CharacterMap = std::function<std::string(std::string_view)>;

// The result is empty if the map would change how a number prints, or the text holds a large table.
std::optional<ir::Text> map_characters(Machine& machine, const ir::Text& text,
                                       const CharacterMap& map);

// The plain function is such a map of its receiver's characters. Where it cannot be applied as one,
// it is lifted by `trait`.
Value by_character(Call& call, Function plain, Trait trait);

}  // namespace pwc::frontend::pbc::strings
