#include <algorithm>
#include <optional>

#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace string_basics {

Value create(Call& call) {
  const Value encoding = call.take_keywords({"encoding", "capacity"}).front();

  String& string = call.machine.string(call.size() > 0 ? call.text(0) : ir::Text());
  return encoding.is_nil() ? string : call.machine.send(string, "force_encoding", {encoding});
}

Value try_convert(Call& call) {
  if (call[0].is<String>()) {
    return call[0];
  }
  return call.machine.responds_to(call[0], "to_str") ? call.machine.send(call[0], "to_str")
                                                     : Value();
}

Value convert(Call& call) {
  const Value string = try_convert(call);
  return string.is_nil() ? call.machine.string(to_text(call.machine, call[0])) : string;
}

Value itself(Call& call) {
  return call.self;
}

Value duplicate(Call& call) {
  String& copy = call.machine.string(self_text(call));
  copy.origin = call.receiver<String>().origin;
  return copy;
}

Value clone(Call& call) {
  const Value freezes = call.take_keywords({"freeze"}).front();

  const Value copy = duplicate(call);
  copy.as<String>()->is_frozen =
      freezes.is_nil() ? call.machine.is_frozen(call.receiver<String>()) : freezes.is_truthy();
  return copy;
}

Value unfrozen(Call& call) {
  return call.machine.is_frozen(call.receiver<String>()) ? duplicate(call) : call.self;
}

Value deduplicated(Call& call) {
  const Value string = call.receiver<String>().is_frozen ? call.self : duplicate(call);
  string.as<String>()->is_frozen = true;
  return string;
}

Value to_symbol(Call& call) {
  return call.machine.symbol(self_text(call));
}

Value equals(Call& call) {
  const String* other = call[0].as<String>();
  return other != nullptr && is_equal(call.machine, call.self, call[0]);
}

Value compare(Call& call) {
  const String* other = call[0].as<String>();
  if (other == nullptr) {
    return {};
  }

  ir::Algebra& algebra = call.machine.algebra();
  const ir::Number order = *order_of(call.machine, call.self, call[0]);
  return algebra.subtract(algebra.less(0, order), algebra.less(order, 0));
}

Value has_nothing(Call& call) {
  return is_empty(call.machine.witness(), self_text(call));
}

Value length(Call& call) {
  return unicode::length(self_string(call));
}

Value byte_size(Call& call) {
  return self_text(call).expect_constant().size();
}

Value plus(Call& call) {
  ir::Text text = self_text(call);
  grow(call.machine, text, call.text(0));
  return call.machine.string(std::move(text));
}

Value repeat(Call& call) {
  const std::int64_t count = call.integer(0);
  if (count < 0) {
    call.machine.raise("ArgumentError", "negative argument");
  }

  const ir::Text& unit = self_text(call);
  const std::size_t copies = unit.bytes() == 0 ? 0 : std::min<std::size_t>(count, INT32_MAX);
  call.machine.reserve_bytes(unit.bytes() * copies, 0);
  call.machine.spend(static_cast<std::int64_t>(unit.bytes() * copies / 16));

  ir::Text text;
  ir::Text doubled = copies > 0 ? unit : ir::Text();

  for (std::size_t left = copies; left > 0; left /= 2) {
    if (left % 2 == 1) {
      text.append(doubled);
    }
    if (left > 1) {
      doubled = doubled + doubled;
    }
  }
  return call.machine.string(std::move(text));
}

Value concatenate(Call& call) {
  ir::Text more;
  for (std::size_t index = 0; index < call.size(); ++index) {
    const bool is_code = call[index].is<Integer>();
    grow(call.machine, more,
         is_code ? character_of(call.machine, call.integer(index)) : call.text(index));
  }

  String& string = call.receiver<String>();
  call.machine.will_change(string);
  call.machine.reserve_bytes(string.text.bytes() + more.bytes(), more.bytes());

  string.text.append(more);
  return string;
}

Value prepend(Call& call) {
  ir::Text text;
  for (std::size_t index = 0; index < call.size(); ++index) {
    grow(call.machine, text, call.text(index));
  }

  grow(call.machine, text, self_text(call));
  return assign(call, std::move(text));
}

Value replace(Call& call) {
  return assign(call, call.text(0));
}

Value clear(Call& call) {
  return assign(call, {});
}

Value reverse(Call& call) {
  const std::string_view string = self_string(call);

  std::string reversed;
  for (std::size_t end = string.size(); end > 0;) {
    const std::size_t begin = unicode::previous(string, end);
    reversed += string.substr(begin, end - begin);
    end = begin;
  }
  return call.machine.string(std::move(reversed));
}

// A letter or digit is moved on by one. If it wraps around, the result is what is carried.
std::optional<char> step_alphanumeric(char& character) {
  switch (character) {
    case '9':
      character = '0';
      return '1';
    case 'z':
      return character = 'a';
    case 'Z':
      return character = 'A';
    default:
      ++character;
      return std::nullopt;
  }
}

std::string successor(Machine& machine, std::string string) {
  machine.spend(std::ssize(string) / 16);

  std::optional<char> carry;
  std::size_t carried_from = 0;

  for (std::size_t at = string.size(); at-- > 0;) {
    char& character = string[at];
    if (static_cast<unsigned char>(character) >= 0x7F) {
      machine.refuse("`succ` of a character outside ASCII is not supported");
    }
    if (!unicode::is_digit(character) && !unicode::is_ascii_letter(character)) {
      continue;
    }

    // A carry crosses punctuation only between two digits or two letters.
    if (carry && carried_from > at + 1 && unicode::is_digit(character) != (carry == '1')) {
      break;
    }

    carry = step_alphanumeric(character);
    if (!carry) {
      return string;
    }
    carried_from = at;
  }

  if (carry) {
    string.insert(carried_from, 1, *carry);
  } else if (!string.empty()) {
    ++string.back();
  }
  return string;
}

Value succ(Call& call) {
  return call.machine.string(successor(call.machine, self_string(call)));
}

bool is_numeral(std::string_view string) {
  return !string.empty() && string.size() <= 18 && std::ranges::all_of(string, unicode::is_digit);
}

void yield_string(const Call& call, std::string_view string) {
  call.machine.spend(1);
  call.yield({new_string(call.machine, string)});
}

void yield_successors(const Call& call, std::string current, const std::string& last,
                      bool excludes_end) {
  if (current > last) {
    return;
  }

  const std::string after_last = successor(call.machine, last);
  while (current != after_last && !(excludes_end && current == last)) {
    yield_string(call, current);
    if (current == last) {
      return;
    }

    current = successor(call.machine, current);
    if (current.size() > last.size() || current.empty()) {
      return;
    }
  }
}

Value upto(Call& call) {
  const std::string first = call.machine.witness().pin(self_text(call));
  const std::string last = call.string(0);
  const int excluded = call[1].is_truthy() ? 1 : 0;

  if (first.size() == 1 && last.size() == 1) {
    for (int code = static_cast<unsigned char>(first[0]); code <= last[0] - excluded; ++code) {
      yield_string(call, support::to_utf8(code));
    }
  } else if (is_numeral(first) && is_numeral(last)) {
    const std::int64_t end = std::stoll(last) - excluded;
    for (std::int64_t number = std::stoll(first); number <= end; ++number) {
      yield_string(
          call,
          call.machine.texts().digits(number, static_cast<int>(first.size())).expect_constant());
    }
  } else {
    yield_successors(call, first, last, excluded != 0);
  }
  return call.self;
}

void add_tables(Library& library) {
  BuiltinClass& string = library.define_class("String");
  string.includes.emplace_back("Comparable");

  string.class_methods.add({
      {"new", create, {0, 2}},
      {"try_convert", try_convert, 1},
  });

  string.methods.add({
      {"to_s to_str", itself, 0},
      {"dup", duplicate, 0},
      {"clone", clone, {0, 1}},
      {"+@", unfrozen, 0},
      {"-@", deduplicated, 0},
      {"to_sym intern", to_symbol, 0},
      {"== === eql?", equals, 1},
      {"<=>", compare, 1},
      {"empty?", has_nothing, 0},
      {"length size", length, 0, Trait::DigitBlind},
      {"bytesize", byte_size, 0, Trait::DigitBlind},
      {"+", plus, 1},
      {"*", repeat, 1},
      {"<<", concatenate, 1},
      {"concat", concatenate, {0, Arity::any}},
      {"prepend", prepend, {0, Arity::any}},
      {"replace", replace, 1},
      {"clear", clear, 0},
      {"reverse", reverse, 0, Trait::DigitBlind},
      {"succ next", succ, 0, Trait::Pure},
      {"reverse! succ! next!", in_place, 0},
      {"upto", upto, {1, 2}, Trait::Iterates},
  });

  string.methods.refuse("hash", "it differs from one run of Ruby to the next; `sum` does not");
  string.methods.refuse("crypt", "secrets do not belong in a plan");
  string.methods.refuse("to_c", "pwc has no complex numbers");
  string.methods.refuse("b setbyte", "strings are always UTF-8 text; `bytes` reads their bytes");

  library.define_module("Kernel").methods.add({{"String", convert, 1}});
}

}  // namespace string_basics
}  // namespace

void add_string_basics(Library& library) {
  string_basics::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
