#include <algorithm>
#include <cctype>

#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace encodings {

// UTF-8 is the only encoding.
struct Encoding final : Object {
  std::string_view class_name() const override { return "Encoding"; }
};

constexpr std::string_view only_utf8 =
    "strings are always UTF-8; convert data in the job's command, as with `iconv`";

Value utf8(Machine& machine) {
  return machine.make<Encoding>();
}

Value give_utf8(Call& call) {
  return utf8(call.machine);
}

void expect_only_utf8(const Call& call) {
  for (std::size_t index = 0; index < call.size(); ++index) {
    if (call[index].is<Encoding>()) {
      continue;
    }

    const std::string name = call.string(index);
    const auto is_same_letter = [](unsigned char given, char wanted) {
      return std::toupper(given) == wanted;
    };
    if (!std::ranges::equal(name, std::string_view("UTF-8"), is_same_letter)) {
      call.machine.refuse("the encoding `" + name + "` is not supported", std::string(only_utf8));
    }
  }
}

Value find(Call& call) {
  expect_only_utf8(call);
  return utf8(call.machine);
}

Value name(Call& call) {
  return call.machine.frozen_string("UTF-8");
}

Value describe(Call& call) {
  return call.machine.string("#<Encoding:UTF-8>");
}

Value equals(Call& call) {
  return call[0].is<Encoding>();
}

Value yes(Call& /*call*/) {
  return true;
}

Value no(Call& /*call*/) {
  return false;
}

Value force_encoding(Call& call) {
  expect_only_utf8(call);
  call.machine.will_change(call.receiver<String>());
  return call.self;
}

Value encode(Call& call) {
  if (call.has_keywords) {
    // The others say what to do about bytes that no string here holds.
    for (const Hash::Entry& option : std::vector(call.hash(call.size() - 1).entries())) {
      const std::string key = expect_word(call.machine, option.key);
      if (key != "invalid" && key != "undef" && key != "replace" && key != "fallback") {
        call.machine.refuse("the option `" + key + "` of `encode` is not supported", "use `gsub`");
      }
    }
    call.arguments.pop_back();
  }

  expect_only_utf8(call);
  return call.machine.string(self_text(call));
}

Value scrub(Call& call) {
  return call.machine.string(self_text(call));
}

Value is_ascii_only(Call& call) {
  return unicode::is_ascii(self_string(call));
}

void add_tables(Library& library) {
  BuiltinClass& encoding = library.define_class("Encoding");
  encoding.constants["UTF_8"] = utf8;

  for (const char* other : {"ASCII", "US_ASCII", "ASCII_8BIT", "BINARY", "ISO_8859_1", "Shift_JIS",
                            "SJIS", "Windows_31J", "CP932", "EUC_JP", "UTF_16LE", "UTF_16BE"}) {
    encoding.constants[other] = [other](Machine& machine) -> Value {
      machine.refuse(std::string("`Encoding::") + other + "` is not supported",
                     std::string(only_utf8));
    };
  }

  encoding.class_methods.add({
      {"default_external", give_utf8, 0},
      {"find default_external= default_internal=", find, 1},
  });
  encoding.class_methods.refuse(
      "aliases compatible? default_internal list locale_charmap name_list new", only_utf8);

  encoding.methods.add({
      {"name to_s", name, 0},
      {"inspect", describe, 0},
      {"== === eql? equal?", equals, 1},
      {"ascii_compatible?", yes, 0},
      {"dummy?", no, 0},
  });
  encoding.methods.refuse("names replicate", only_utf8);

  library.define_class("String").methods.add({
      {"encoding", give_utf8, 0},
      {"force_encoding", force_encoding, 1},
      {"encode", encode, {0, 3}},
      {"encode!", in_place, {0, 3}},
      {"scrub", scrub, {0, 1}},
      {"scrub!", in_place, {0, 1}},
      {"valid_encoding?", yes, 0},
      {"ascii_only?", is_ascii_only, 0, Trait::DigitBlind},
  });
}

}  // namespace encodings
}  // namespace

void add_encodings(Library& library) {
  encodings::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
