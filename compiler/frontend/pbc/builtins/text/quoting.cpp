#include <array>
#include <cstdio>

#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace quoting {

std::string code_escape(char32_t code, bool is_dump) {
  const char* form = code > 0xFFFF ? "\\u{%X}" : "\\u%04X";
  if (is_dump && code < 0x80) {
    form = "\\x%02X";
  }

  std::array<char, 16> escape{};
  std::snprintf(escape.data(), escape.size(), form, static_cast<unsigned>(code));
  return escape.data();
}

// The result is what stands between the quotes of `inspect` or `dump`.
std::string escaped(Machine& machine, std::string_view string, bool is_dump) {
  constexpr std::string_view special = "\"\\\n\r\t\f\v\b\a\033";
  constexpr std::string_view spelled = "\"\\nrtfvbae";
  machine.spend(std::ssize(string) / 8);

  std::string out;
  for (std::size_t at = 0; at < string.size(); at = unicode::next(string, at)) {
    const std::string_view pair = string.substr(at, 2);
    const char32_t code = unicode::code_at(string, at);

    if (const std::size_t index = special.find(string[at]); index != std::string::npos) {
      out.append("\\").push_back(spelled[index]);
    } else if (pair == "#{" || pair == "#$" || pair == "#@") {
      out += "\\#";
    } else if (unicode::is_printable(code) && (code < 0x80 || !is_dump)) {
      out += support::to_utf8(code);
    } else {
      out += code_escape(code, is_dump);
    }
  }
  return out;
}

Value quote(Call& call) {
  Machine& machine = call.machine;
  const ir::Text& text = self_text(call);

  // How `#` is written depends on what follows it.
  std::optional<ir::Text> inside;
  if (text.is_constant() || !may_contain(machine, text, "#")) {
    inside = map_characters(machine, text, [&](std::string_view literal) {
      return escaped(machine, literal, call.name == "dump");
    });
  }
  return inside ? machine.string("\"" + *inside + "\"") : lift(call, quote, Trait::DigitBlind);
}

void add_tables(Library& library) {
  MethodTable& methods = library.define_class("String").methods;
  methods.add({{"inspect dump", quote, 0}});
  methods.refuse("undump", "write the string as a literal, or read it with `JSON.parse`");
}

}  // namespace quoting
}  // namespace

void add_quoting(Library& library) {
  quoting::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
