#include <algorithm>
#include <optional>

#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace string_trimming {

constexpr std::string_view blanks("\0\t\n\v\f\r ", 7);

bool is_solid(const ir::Text::Hole& hole) {
  const auto* digits = std::get_if<plan::Digits>(&hole.piece);
  return digits != nullptr && digits->pad == '0';
}

// These give nothing if the blanks could go on into a hole.

std::optional<std::size_t> leading_blanks(const ir::Text& text) {
  const std::string_view head = text.literal_before(0);
  const std::size_t count = std::min(head.find_first_not_of(blanks), head.size());

  const bool ends = count < head.size() || text.is_constant() || is_solid(text.holes().front());
  return ends ? std::optional(count) : std::nullopt;
}

std::optional<std::size_t> trailing_blanks(const ir::Text& text) {
  const std::string_view tail = text.literal_before(text.holes().size());
  const std::size_t count = tail.size() - (tail.find_last_not_of(blanks) + 1);

  const bool ends = count < tail.size() || text.is_constant() || is_solid(text.holes().back());
  return ends ? std::optional(count) : std::nullopt;
}

Value strip(Call& call) {
  const ir::Text& text = self_text(call);
  call.machine.spend(static_cast<std::int64_t>(text.bytes() / 16));

  const std::optional<std::size_t> front = call.name == "rstrip" ? 0 : leading_blanks(text);
  const std::optional<std::size_t> back = call.name == "lstrip" ? 0 : trailing_blanks(text);
  if (!front || !back) {
    return lift(call, strip, Trait::DigitBlind);
  }
  return call.machine.string(without_edges(text, *front, *back));
}

std::size_t line_end_size(std::string_view string) {
  if (string.ends_with("\r\n")) {
    return 2;
  }
  return string.ends_with('\n') || string.ends_with('\r') ? 1 : 0;
}

Value plain_chomp(Call& call) {
  std::string_view string = self_string(call);
  if (call.size() > 0 && call[0].is_nil()) {
    return new_string(call.machine, string);
  }

  const std::string ending = call.size() > 0 ? call.string(0) : "\n";
  if (ending == "\n") {
    string.remove_suffix(line_end_size(string));
  } else if (ending.empty()) {
    while (string.ends_with('\n')) {
      string.remove_suffix(line_end_size(string));
    }
  } else if (string.ends_with(ending)) {
    string.remove_suffix(ending.size());
  }
  return new_string(call.machine, string);
}

Value chomp(Call& call) {
  const ir::Text& text = self_text(call);
  const std::string_view tail = text.literal_before(text.holes().size());

  if (call.size() > 0 || tail.empty() || (tail == "\n" && may_contain(call.machine, text, "\r"))) {
    return lift_search(call, plain_chomp);
  }
  return call.machine.string(without_edges(text, 0, line_end_size(tail)));
}

Value chop(Call& call) {
  const std::string_view string = self_string(call);
  if (string.empty() || string.ends_with("\r\n")) {
    return new_string(call.machine, string.substr(0, string.size() - line_end_size(string)));
  }
  return new_string(call.machine, string.substr(0, unicode::previous(string, string.size())));
}

std::string padding(std::string_view unit, std::size_t length) {
  const std::size_t unit_length = unicode::length(unit);

  std::string out;
  for (; length >= unit_length; length -= unit_length) {
    out += unit;
  }
  return out.append(unit.substr(0, unicode::position_of(unit, length)));
}

Value justify(Call& call) {
  const std::string& string = self_string(call);
  const std::int64_t width = std::clamp<std::int64_t>(call.integer(0), 0, INT32_MAX);
  const std::string unit = call.size() > 1 ? call.string(1) : " ";
  if (unit.empty()) {
    call.machine.raise("ArgumentError", "zero width padding");
  }

  const std::size_t missing = width - std::min<std::size_t>(width, unicode::length(string));
  call.machine.reserve_bytes(string.size() + missing, 0);
  call.machine.spend(static_cast<std::int64_t>(missing / 16));

  std::size_t before = missing / 2;
  if (call.name != "center") {
    before = call.name == "rjust" ? missing : 0;
  }
  return call.machine.string(padding(unit, before) + string + padding(unit, missing - before));
}

// A number that is padded as printf would pad it stays one hole.
Value justify_right(Call& call) {
  const ir::Text& text = self_text(call);
  const ir::Text unit = call.size() > 1 ? call.text(1) : " ";

  const auto* digits = text.holes().size() == 1 && text.literals().empty()
                           ? std::get_if<plan::Digits>(&text.holes().front().piece)
                           : nullptr;
  if (digits == nullptr || (unit != "0" && unit != " ")) {
    return lift(call, justify, Trait::DigitBlind);
  }

  const char pad = unit == "0" ? '0' : ' ';
  const ir::Number number = call.machine.algebra().load(digits->number);
  const std::int64_t width = std::max<std::int64_t>(call.integer(0), digits->width);

  const bool is_padded_otherwise = digits->width > 0 && digits->pad != pad;
  const bool pads_before_sign = pad == '0' && call.machine.witness().bounds(number).low < 0;
  if (width > UINT8_MAX || is_padded_otherwise || pads_before_sign) {
    return lift(call, justify, Trait::DigitBlind);
  }
  return call.machine.string(call.machine.texts().digits(number, static_cast<int>(width), pad));
}

void add_tables(Library& library) {
  library.define_class("String").methods.add({
      {"strip lstrip rstrip", strip, 0},
      {"chomp", chomp, {0, 1}},
      {"chop", chop, 0, Trait::DigitBlind},
      {"strip! lstrip! rstrip! chop!", in_place_or_nil, 0},
      {"chomp!", in_place_or_nil, {0, 1}},
      {"ljust center", justify, {1, 2}, Trait::DigitBlind},
      {"rjust", justify_right, {1, 2}},
  });
}

}  // namespace string_trimming
}  // namespace

void add_string_trimming(Library& library) {
  string_trimming::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
