#include <algorithm>
#include <array>

#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace symbols {

String& name_of(Machine& machine, const Value& symbol) {
  return machine.string(symbol.as<Symbol>()->text);
}

Value to_string(Call& call) {
  String& name = name_of(call.machine, call.self);
  name.is_frozen = call.name == "name";
  return name;
}

Value itself(Call& call) {
  return call.self;
}

Value equals(Call& call) {
  return call[0].is<Symbol>() && is_equal(call.machine, call.self, call[0]);
}

Value as_string(Call& call) {
  Call on_name = call;
  on_name.self = name_of(call.machine, call.self);
  return call.machine.send(on_name);
}

Value as_string_and_back(Call& call) {
  return call.machine.symbol(expect_text(call.machine, as_string(call)));
}

Value compare_names(Call& call) {
  if (!call[0].is<Symbol>()) {
    return {};
  }

  call.arguments.front() = name_of(call.machine, call[0]);
  return as_string(call);
}

bool is_identifier(std::string_view name) {
  const auto is_word = [](char32_t code) {
    return unicode::is_ascii_letter(code) || unicode::is_digit(code) || code == '_' ||
           (code > 0x7F && unicode::is_printable(code));
  };
  return !name.empty() && !unicode::is_digit(name.front()) &&
         std::ranges::all_of(unicode::decode(name), is_word);
}

bool is_global_name(std::string_view name) {
  constexpr std::string_view punctuation = "~*$?!@/\\;,.=:<>\"&`'+0";
  return is_identifier(name) || (name.size() == 1 && punctuation.find(name) != std::string::npos) ||
         (!name.empty() && name.front() != '0' && std::ranges::all_of(name, unicode::is_digit));
}

// A bare name can be written without quotes.
bool is_bare(std::string_view name) {
  static constexpr auto operators = std::to_array<std::string_view>(
      {"+", "-", "+@", "-@", "*",  "**", "/",   "%",  "&",   "|",  "^",  "~",  "!",  "`",
       "<", ">", "<=", ">=", "<<", ">>", "<=>", "==", "===", "!=", "=~", "!~", "[]", "[]="});

  if (std::ranges::find(operators, name) != operators.end()) {
    return true;
  }
  if (name.starts_with('$')) {
    return is_global_name(name.substr(1));
  }
  if (name.starts_with('@')) {
    return is_identifier(name.substr(name.starts_with("@@") ? 2 : 1));
  }

  const bool has_suffix = name.ends_with('?') || name.ends_with('!') || name.ends_with('=');
  return is_identifier(name.substr(0, name.size() - (has_suffix ? 1 : 0)));
}

Value plain_is_bare(Call& call) {
  return is_bare(self_string(call));
}

Value describe(Call& call) {
  Machine& machine = call.machine;
  String& name = name_of(machine, call.self);

  // `$0` is bare and `$01` is not.
  const Trait trait = blind_if(name.text.literals().find('$') != 0);
  const bool needs_quotes = !lifted(machine, plain_is_bare, trait, name).is_truthy();
  return machine.string(":" + (needs_quotes ? inspect(machine, name) : name.text));
}

Value to_proc(Call& call) {
  return *to_block(call.machine, call.self);
}

void add_tables(Library& library) {
  BuiltinClass& symbol = library.define_class("Symbol");
  symbol.includes.emplace_back("Comparable");

  symbol.methods.add({
      {"to_s id2name name", to_string, 0},
      {"to_sym intern dup clone", itself, 0},
      {"inspect", describe, 0},
      {"to_proc", to_proc, 0},
      {"== === eql?", equals, 1},
      {"<=> casecmp casecmp?", compare_names, 1},
      {"length size empty? encoding", as_string, 0},
      {"=~", as_string, 1},
      {"[] slice match match?", as_string, {1, 2}},
      {"start_with? end_with?", as_string, {0, Arity::any}},
      {"upcase downcase swapcase capitalize", as_string_and_back, {0, 2}},
      {"succ next", as_string_and_back, 0},
  });

  symbol.class_methods.refuse("all_symbols", "it depends on what Ruby has loaded");
}

}  // namespace symbols
}  // namespace

void add_symbols(Library& library) {
  symbols::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
