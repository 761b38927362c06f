#include <algorithm>

#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace string_case {

enum class Mapping : std::uint8_t { Unicode, Ascii, Fold };

Mapping mapping_of(const Call& call) {
  if (call.size() == 0) {
    return Mapping::Unicode;
  }

  if (!call[0].is<Symbol>()) {
    call.machine.raise("TypeError", "wrong argument type " + type_name(call.machine, call[0]) +
                                        " (expected Symbol)");
  }

  const std::string option = call.word(0);
  if (option == "ascii" && call.size() == 1) {
    return Mapping::Ascii;
  }
  if (option == "fold" && call.size() == 1 && call.name == "downcase") {
    return Mapping::Fold;
  }
  if (option == "turkic" || option == "lithuanian") {
    call.machine.refuse("the case mapping `:" + option + "` is not supported");
  }
  call.machine.raise("ArgumentError", option == "fold" ? "option :fold only allowed for downcasing"
                                                       : "invalid option: " + option);
}

using Change = std::string (*)(char32_t);

std::string changed(Machine& machine, std::string_view string, Change change,
                    Mapping mapping = Mapping::Unicode) {
  machine.spend(std::ssize(string) / 4);

  std::string out;
  for (const char32_t code : unicode::decode(string)) {
    out += mapping == Mapping::Ascii && code > 0x7F ? support::to_utf8(code) : change(code);
  }
  return out;
}

Value change_all(Call& call, Change change) {
  return call.machine.string(changed(call.machine, self_string(call), change, mapping_of(call)));
}

std::string swapped(char32_t code) {
  const std::string lower = unicode::to_lower(code);
  return lower == support::to_utf8(code) ? unicode::to_upper(code) : lower;
}

Value upcase(Call& call) {
  return change_all(call, unicode::to_upper);
}

Value downcase(Call& call) {
  return change_all(call,
                    mapping_of(call) == Mapping::Fold ? unicode::fold_case : unicode::to_lower);
}

Value swapcase(Call& call) {
  return change_all(call, swapped);
}

template <Function plain>
Value each_letter(Call& call) {
  return by_character(call, plain, Trait::DigitBlind);
}

Value capitalize(Call& call) {
  const std::string_view string = self_string(call);
  const std::size_t split = unicode::position_of(string, 1);
  const Mapping mapping = mapping_of(call);

  return call.machine.string(
      changed(call.machine, string.substr(0, split), unicode::to_title, mapping) +
      changed(call.machine, string.substr(split), unicode::to_lower, mapping));
}

// The two strings are compared as `downcase(option)` gives them.
Value compare_lowered(Call& call, const char* option, std::string_view comparison) {
  if (!call[0].is<String>()) {
    return {};
  }

  Machine& machine = call.machine;
  const Value mapping = machine.symbol(option);
  return machine.send(machine.send(call.self, "downcase", {mapping}), comparison,
                      {machine.send(call[0], "downcase", {mapping})});
}

Value compare_ascii(Call& call) {
  return compare_lowered(call, "ascii", "<=>");
}

Value equals_folded(Call& call) {
  return compare_lowered(call, "fold", "==");
}

std::string normalized(const Call& call) {
  const std::string form = call.size() > 0 ? call.word(0) : "nfc";
  if (form != "nfc" && form != "nfd" && form != "nfkc" && form != "nfkd") {
    call.machine.raise("ArgumentError", "Invalid normalization form " + form + ".");
  }

  // A character can become 18, and a run of combining marks is sorted in quadratic time.
  const std::string& string = self_string(call);
  if (!unicode::is_ascii(string)) {
    call.machine.spend(std::ssize(string) * (1 + std::ssize(string) / 256));
  }
  return unicode::normalize(string, form.back() == 'c', form.size() == 4);
}

Value normalize(Call& call) {
  return call.machine.string(normalized(call));
}

Value is_normalized(Call& call) {
  return normalized(call) == self_string(call);
}

void add_tables(Library& library) {
  library.define_class("String").methods.add({
      {"upcase", each_letter<upcase>, {0, 2}},
      {"downcase", each_letter<downcase>, {0, 2}},
      {"swapcase", each_letter<swapcase>, {0, 2}},
      {"capitalize", capitalize, {0, 2}, Trait::DigitBlind},
      {"upcase! downcase! swapcase! capitalize!", in_place_or_nil, {0, 2}},
      {"casecmp", compare_ascii, 1},
      {"casecmp?", equals_folded, 1},
      {"unicode_normalize", normalize, {0, 1}, Trait::DigitBlind},
      {"unicode_normalize!", in_place, {0, 1}},
      {"unicode_normalized?", is_normalized, {0, 1}, Trait::DigitBlind},
  });
}

}  // namespace string_case
}  // namespace

void add_string_case(Library& library) {
  string_case::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
