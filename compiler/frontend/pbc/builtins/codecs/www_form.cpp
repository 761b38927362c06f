// A form's fields are written as `name=value&name=value`.

#include <algorithm>
#include <string>
#include <utility>

#include <absl/strings/str_split.h>

#include "compiler/frontend/pbc/builtins/codecs/methods.h"
#include "compiler/frontend/pbc/builtins/codecs/percent.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/unset.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc::codecs {
namespace {
namespace www_form {

ir::Text encoded(const Call& call, const Value& value) {
  return percent_encoded(call, to_text(call.machine, value), "*-._ ");
}

Value encode_component(Call& call) {
  return call.machine.string(encoded(call, call[0]));
}

// A list gives the field once for each of its values.
ir::Text encoded_field(const Call& call, const Value& name, const Value& value) {
  Machine& machine = call.machine;
  const ir::Text start = encoded(call, name);

  auto* values = value.as<Array>();
  if (values == nullptr) {
    expect_set(machine, value);
    return value.is_nil() ? start : start + "=" + encoded(call, value);
  }

  Array& fields = spans::map(machine, *values, [&](const Value& one) -> Value {
    expect_set(machine, one);
    return machine.string(one.is_nil() ? "" : start + "=" + encoded(call, one));
  });
  return spans::join(machine, fields, "&");
}

Value encode(Call& call) {
  Machine& machine = call.machine;
  Array& pairs = expect_array(machine, machine.send(call[0], "entries"));

  Array& fields = spans::map(machine, pairs, [&](const Value& pair) -> Value {
    const bool is_pair = pair.is<Array>();
    return machine.string(encoded_field(call, is_pair ? machine.send(pair, "at", {0}) : pair,
                                        is_pair ? machine.send(pair, "at", {1}) : Value()));
  });
  return machine.string(spans::join(machine, fields, "&"));
}

Value plain_decode_component(Call& call) {
  const std::string& text = strings::self_string(call);
  if (!has_whole_escapes(text)) {
    call.machine.raise("ArgumentError", "invalid %-encoding (" + text + ")");
  }
  return percent_decoded(call.machine, text, true);
}

Value plain_decode(Call& call) {
  Machine& machine = call.machine;
  std::string_view text = strings::self_string(call);
  if (!unicode::is_ascii(text)) {
    machine.raise("ArgumentError", "the input of URI.decode_www_form must be ASCII only string");
  }

  Array& pairs = machine.array();
  while (!text.empty()) {
    const std::string field(text.substr(0, text.find('&')));
    text.remove_prefix(std::min(field.size() + 1, text.size()));

    const std::pair<std::string, std::string> pair = absl::StrSplit(field, absl::MaxSplits('=', 1));
    pairs.push_back(machine.array(
        {percent_decoded(machine, pair.first, true), percent_decoded(machine, pair.second, true)}));
  }
  return pairs;
}

template <Function plain>
Value decode(Call& call) {
  return lift_decoding(call, plain);
}

}  // namespace www_form
}  // namespace

void add_www_form(Library& library) {
  library.define_module("URI").class_methods.add({
      {"encode_www_form", www_form::encode, 1},
      {"encode_www_form_component", www_form::encode_component, 1},
      {"decode_www_form", www_form::decode<www_form::plain_decode>, 1},
      {"decode_www_form_component", www_form::decode<www_form::plain_decode_component>, 1},
  });
}

}  // namespace pwc::frontend::pbc::codecs
