#include "compiler/frontend/pbc/builtins/codecs/percent.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "compiler/frontend/pbc/builtins/codecs/bytes.h"
#include "compiler/frontend/pbc/builtins/codecs/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"

namespace pwc::frontend::pbc::codecs {
namespace {
namespace percent {

constexpr std::string_view parser_class = "URI::RFC2396_Parser";

bool starts_with_escape(std::string_view text) {
  return text.size() > 2 && text[0] == '%' && absl::ascii_isxdigit(text[1]) &&
         absl::ascii_isxdigit(text[2]);
}

Value plain_encode(Call& call) {
  const std::string kept = call.string(0);

  std::string encoded;
  for (const char byte : strings::self_string(call)) {
    if (absl::ascii_isalnum(byte) || absl::StrContains(kept, byte)) {
      encoded += byte == ' ' ? '+' : byte;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
  }
  return call.machine.string(std::move(encoded));
}

Value encode_for_cgi(Call& call) {
  const std::string_view kept = call.name == "escape" ? "_.-~ " : "_.-~";
  return call.machine.string(percent_encoded(call, call.text(0), kept));
}

Value encode_for_erb(Call& call) {
  return call.machine.string(percent_encoded(call, to_text(call.machine, call[0]), "_.-~"));
}

Value make_parser(Machine& machine) {
  return machine.make<Instance>(&machine.builtin_class(parser_class));
}

Value new_parser(Call& call) {
  return make_parser(call.machine);
}

Value encode_unsafe(Call& call) {
  if (call.size() > 1) {
    call.machine.refuse("pwc's `escape` takes no pattern",
                        "use `URI.encode_www_form_component`, or `gsub` with the pattern");
  }
  return call.machine.string(percent_encoded(call, call.text(0), "-_.!~*'();/?:@&=+$,[]"));
}

template <bool reads_plus>
Value decode(Call& call) {
  return lift_decoding(call, [](Call& plain) -> Value {
    return percent_decoded(plain.machine, strings::self_string(plain), reads_plus);
  });
}

}  // namespace percent
}  // namespace

ir::Text percent_encoded(const Call& call, const ir::Text& text, std::string_view kept) {
  Machine& machine = call.machine;
  if (kept.find('/') == std::string::npos) {
    expect_no_home(call, text);
  }

  Call plain{machine, machine.string(text), "", {machine.string(std::string(kept))}};
  return expect_text(machine,
                     strings::by_character(plain, percent::plain_encode, Trait::DigitBlind));
}

String& percent_decoded(Machine& machine, std::string_view text, bool reads_plus) {
  std::string bytes;

  while (!text.empty()) {
    if (percent::starts_with_escape(text)) {
      bytes += absl::HexStringToBytes(std::string(text.substr(1, 2)));
      text.remove_prefix(3);
    } else {
      bytes += reads_plus && text.front() == '+' ? ' ' : text.front();
      text.remove_prefix(1);
    }
  }

  strings::expect_utf8(machine, bytes);
  return machine.string(std::move(bytes));
}

Value lift_decoding(const Call& call, Function plain) {
  const ir::Text text = call.text(0);

  // The digits of a date matter only where an escape could take them for its own.
  bool is_blind = true;
  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    const std::string_view before = text.literal_before(index);
    const std::size_t last_two = before.size() - std::min<std::size_t>(before.size(), 2);
    is_blind = is_blind && before.find('%', last_two) == std::string::npos &&
               !strings::may_contain(call.machine, strings::hole_text(text, index), "%");
  }
  return strings::lifted(call.machine, plain, strings::blind_if(is_blind),
                         call.machine.string(text));
}

bool has_whole_escapes(std::string_view text) {
  for (std::size_t at = text.find('%'); at != std::string::npos; at = text.find('%', at + 1)) {
    if (!percent::starts_with_escape(text.substr(at))) {
      return false;
    }
  }
  return true;
}

void add_percent(Library& library) {
  MethodTable& cgi = library.define_class("CGI").class_methods;
  cgi.add({
      {"escape escapeURIComponent", percent::encode_for_cgi, 1},
      {"unescape", percent::decode<true>, 1},
      {"unescapeURIComponent", percent::decode<false>, 1},
  });
  cgi.refuse("escapeHTML escape_html h", "use `ERB::Util.html_escape`");
  cgi.refuse("parse", "use `URI.decode_www_form`");
  cgi.refuse("new unescapeHTML unescape_html", "");

  BuiltinClass& util = library.define_module("ERB::Util");
  for (MethodTable* methods : {&util.methods, &util.class_methods}) {
    methods->add({{"url_encode u", percent::encode_for_erb, 1}});
  }

  BuiltinClass& parser = library.define_class(percent::parser_class);
  parser.class_methods.add({{"new", percent::new_parser}});
  parser.methods.add({
      {"escape", percent::encode_unsafe, {1, 2}},
      {"unescape", percent::decode<false>, 1},
  });

  BuiltinClass& uri = library.define_module("URI");
  uri.constants["DEFAULT_PARSER"] = percent::make_parser;
  uri.constants["Parser"] = [](Machine& machine) -> Value {
    return machine.builtin_class(percent::parser_class);
  };
  uri.class_methods.refuse("escape encode", "Ruby 3 has it as `URI::DEFAULT_PARSER.escape`");
  uri.class_methods.refuse("unescape decode", "Ruby 3 has it as `URI::DEFAULT_PARSER.unescape`");
}

}  // namespace pwc::frontend::pbc::codecs
