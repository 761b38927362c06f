#include <optional>
#include <vector>

#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/partial/secret_holes.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "runtime/el/calls.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace shellwords {

Value plain_escape(Call& call) {
  const std::string_view string = self_string(call);
  call.machine.spend(std::ssize(string) / 8);

  std::string out;
  for (std::size_t at = 0; at < string.size(); ++at) {
    const char byte = string[at];
    const bool is_safe = unicode::is_ascii_letter(byte) || unicode::is_digit(byte) ||
                         std::string_view("_-.,:+/@").find(byte) != std::string::npos;

    // A backslash would join the lines.
    if (byte == '\n') {
      out += "'\n'";
    } else {
      out.append(is_safe || !unicode::is_boundary(string, at) ? "" : "\\").push_back(byte);
    }
  }
  return call.machine.string(std::move(out));
}

Value escaped(Machine& machine, const Value& word) {
  Call call{.machine = machine, .self = machine.string(to_text(machine, word))};
  if (is_empty(machine.witness(), self_text(call))) {
    return machine.string("''");
  }
  if (holds_secret(machine.algebra().expressions(), self_text(call))) {
    return machine.string(machine.texts().call(el::Function::ShellWord, {self_text(call)}));
  }
  return by_character(call, plain_escape, Trait::DigitBlind);
}

Value joined(Machine& machine, const Value& words) {
  Array& escaped_words = spans::map(machine, expect_array(machine, words),
                                    [&](const Value& word) { return escaped(machine, word); });
  return machine.string(spans::join(machine, escaped_words, " "));
}

// What stands between the quotes with which `rest` starts is moved to `word`. The result is false
// if they are not closed.
bool take_quoted(std::string_view& rest, std::string& word) {
  const char quote = rest.front();

  for (std::size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == quote) {
      rest.remove_prefix(at + 1);
      return true;
    }

    const bool is_escape = quote == '"' && rest[at] == '\\' && at + 1 < rest.size() &&
                           std::string_view("$`\"\\\n").find(rest[at + 1]) != std::string::npos;
    at += is_escape ? 1 : 0;
    word += rest[at];
  }
  return false;
}

void take_unquoted(std::string_view& rest, std::string& word) {
  const std::string_view taken = rest.substr(0, rest.front() == '\\' ? 2 : 1);
  rest.remove_prefix(taken.size());

  // Ruby keeps the backslash before a line end.
  word += taken == "\\\n" ? taken : taken.substr(taken.size() - 1);
}

Value plain_split(Call& call) {
  std::string_view rest = self_string(call);
  call.machine.spend(std::ssize(rest) / 8);

  std::vector<Value> words;
  while (!rest.empty()) {
    if (unicode::is_space(rest.front())) {
      rest.remove_prefix(1);
      continue;
    }

    std::string word;
    while (!rest.empty() && !unicode::is_space(rest.front())) {
      if (rest.front() != '"' && rest.front() != '\'') {
        take_unquoted(rest, word);
      } else if (!take_quoted(rest, word)) {
        call.machine.raise("ArgumentError", "Unmatched quote: " + inspect(call.machine, call.self));
      }
    }
    push_string(call.machine, words, word);
  }
  return call.machine.array(std::move(words));
}

// Each of these is a function of the module and a method of its operand.
Value operand(const Call& call) {
  return call.size() == 0 ? call.self : call[0];
}

Value escape(Call& call) {
  return escaped(call.machine, operand(call));
}

Value join(Call& call) {
  return joined(call.machine, operand(call));
}

Value split(Call& call) {
  expect_text(call.machine, operand(call));
  return lifted(call.machine, plain_split, Trait::DigitBlind, operand(call));
}

void add_tables(Library& library) {
  BuiltinClass& module = library.define_module("Shellwords");
  module.class_methods.add({
      {"escape shellescape", escape, 1},
      {"join shelljoin", join, 1},
      {"split shellsplit shellwords", split, 1},
  });

  library.define_class("String").methods.add(
      {{"shellescape", escape, 0}, {"shellsplit", split, 0}});
  library.define_class("Array").methods.add({{"shelljoin", join, 0}});
}

}  // namespace shellwords
}  // namespace

void add_shellwords(Library& library) {
  shellwords::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
