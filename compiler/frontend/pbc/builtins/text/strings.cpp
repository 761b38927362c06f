#include "compiler/frontend/pbc/builtins/text/strings.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::strings {
namespace {

constexpr std::size_t bytes_per_step = 32;

void spend_on_bytes(Machine& machine, std::size_t bytes) {
  machine.spend(static_cast<std::int64_t>(bytes / bytes_per_step));
}

Value plain_cut(Call& call) {
  return new_string(call.machine, self_string(call).substr(call.integer(0), call.integer(1)));
}

Value plain_byte_position(Call& call) {
  const std::string& string = self_string(call);
  const auto length = static_cast<std::int64_t>(unicode::length(string));

  const std::int64_t index = call.integer(0) < 0 ? call.integer(0) + length : call.integer(0);
  if (index < 0 || index > length) {
    return {};
  }
  return unicode::position_of(string, index);
}

Value plain_character_index(Call& call) {
  return unicode::length(std::string_view(self_string(call)).substr(0, call.integer(0)));
}

}  // namespace

const ir::Text& self_text(const Call& call) {
  return call.receiver<String>().text;
}

const std::string& self_string(const Call& call) {
  const std::string& string = self_text(call).expect_constant();
  spend_on_bytes(call.machine, string.size());
  return string;
}

String& new_string(Machine& machine, std::string_view string) {
  return machine.string(std::string(string));
}

void push_string(Machine& machine, std::vector<Value>& elements, std::string_view string) {
  machine.spend(1);
  machine.reserve_elements(elements.size() + 1, 0);
  elements.emplace_back(new_string(machine, string));
}

void grow(Machine& machine, ir::Text& text, const ir::Text& more) {
  machine.reserve_bytes(text.bytes() + more.bytes(), more.bytes());
  spend_on_bytes(machine, more.bytes());
  text.append(more);
}

void grow(Machine& machine, std::string& string, std::string_view more) {
  machine.reserve_bytes(string.size() + more.size(), more.size());
  spend_on_bytes(machine, more.size());
  string += more;
}

Value assign(Call& call, ir::Text text) {
  String& string = call.receiver<String>();
  call.machine.will_change(string);

  const std::size_t size = text.bytes();
  call.machine.reserve_bytes(size, size - std::min(size, string.text.bytes()));
  spend_on_bytes(call.machine, size);

  string.text = std::move(text);
  return string;
}

Value without_bang(Call& call) {
  call.machine.will_change(call.receiver<String>());

  Call pure = call;
  pure.name.remove_suffix(1);
  return call.machine.send(pure);
}

Value in_place(Call& call) {
  return assign(call, expect_text(call.machine, without_bang(call)));
}

Value in_place_or_nil(Call& call) {
  const ir::Text& changed = expect_text(call.machine, without_bang(call));
  if (are_equal(call.machine.witness(), changed, self_text(call))) {
    return {};
  }
  return assign(call, changed);
}

Value lifted(Machine& machine, Function plain, Trait trait, const Value& self,
             std::vector<Value> arguments) {
  Call call{.machine = machine, .self = self, .arguments = std::move(arguments)};
  return lift(call, plain, trait);
}

bool is_blind_needle(const ir::Text& needle) {
  return needle.is_constant() && std::ranges::none_of(*needle.constant(), unicode::is_digit);
}

Value lift_search(Call& call, Function plain) {
  bool is_blind = true;

  for (Value& argument : call.arguments) {
    // A script's own `to_str` may change the receiver, so it runs before the search does.
    if (argument.is<Instance>() && call.machine.responds_to(argument, "to_str")) {
      argument = call.machine.string(expect_text(call.machine, argument));
    }

    if (const String* needle = argument.as<String>()) {
      spend_on_bytes(call.machine, needle->text.bytes());
      is_blind = is_blind && is_blind_needle(needle->text);
    }
  }
  return lift(call, plain, blind_if(is_blind));
}

ir::Text cut(Machine& machine, String& string, Extent extent) {
  if (string.text.is_constant()) {
    return std::string(extent.of(*string.text.constant()));
  }

  spend_on_bytes(machine, string.text.bytes());
  return slice_bytes(machine.witness(), string.text, extent.begin, extent.end);
}

ir::Text cut_from(Machine& machine, String& string, std::size_t begin) {
  const Value rest = lifted(machine, plain_cut, Trait::DigitBlind, string, {begin, INT64_MAX});
  return expect_text(machine, rest);
}

std::optional<std::size_t> byte_position(Machine& machine, String& string, std::int64_t index) {
  if (index == 0) {
    return 0;
  }

  const Value position = lifted(machine, plain_byte_position, Trait::DigitBlind, string, {index});
  if (position.is_nil()) {
    return std::nullopt;
  }
  return machine.witness().pin(*position.as<Integer>());
}

Value character_index(Machine& machine, String& string, std::size_t position) {
  if (position == 0) {
    return 0;
  }
  return lifted(machine, plain_character_index, Trait::DigitBlind, string, {position});
}

std::size_t find_bytes(std::string_view string, std::string_view needle, std::size_t from) {
  if (from > string.size()) {
    return std::string_view::npos;
  }

  const void* found =
      ::memmem(string.data() + from, string.size() - from, needle.data(), needle.size());
  return found == nullptr ? std::string_view::npos
                          : static_cast<const char*>(found) - string.data();
}

std::size_t find_last_bytes(Machine& machine, std::string_view string, std::string_view needle,
                            std::size_t from) {
  spend_on_bytes(machine, string.size() * (1 + needle.size() / bytes_per_step));
  return string.rfind(needle, from);
}

std::string character_of(Machine& machine, std::int64_t code) {
  if (!unicode::is_character(code)) {
    machine.raise("RangeError", std::to_string(code) + " out of char range");
  }
  return support::to_utf8(static_cast<char32_t>(code));
}

void expect_utf8(Machine& machine, std::string_view bytes) {
  if (!support::is_utf8(bytes)) {
    machine.refuse("this would make a string that is not valid UTF-8",
                   "work on whole characters, as `[]` and `chars` do");
  }
}

}  // namespace pwc::frontend::pbc::strings
