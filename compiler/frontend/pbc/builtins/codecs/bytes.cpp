#include "compiler/frontend/pbc/builtins/codecs/bytes.h"

#include <algorithm>
#include <array>

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "compiler/frontend/pbc/builtins/codecs/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"

namespace pwc::frontend::pbc::codecs {
namespace {
namespace bytes {

constexpr std::string_view class_name = "Digest::Bytes";
constexpr std::string_view hex_variable = "hex";

// The result is nil for any other value.
Value hex_of(const Value& value) {
  const auto* instance = value.as<Instance>();
  return instance != nullptr && instance->klass->name == class_name ? instance->get(hex_variable)
                                                                    : Value();
}

[[noreturn]] Value refuse(Call& call) {
  call.machine.refuse("the bytes of a `digest` are no text, and pwc's strings are all UTF-8",
                      "use `hexdigest` or `base64digest`, or read numbers with `bytes` or "
                      "`unpack('N')`");
}

struct Directive {
  std::string_view name;
  std::size_t size;
  bool is_big_endian;
};

constexpr auto directives = std::to_array<Directive>({{"C", 1, true},
                                                      {"n", 2, true},
                                                      {"N", 4, true},
                                                      {"v", 2, false},
                                                      {"V", 4, false},
                                                      {"L>", 4, true},
                                                      {"L<", 4, false},
                                                      {"L", 4, false}});

// The arguments are the offset and the position of the directive.
Value plain_number(Call& call) {
  const Directive& directive = directives.at(call.integer(1));
  std::string field = plain_bytes(call.machine, call.self).substr(call.integer(0), directive.size);
  if (!directive.is_big_endian) {
    std::ranges::reverse(field);
  }

  std::int64_t number = 0;
  for (const unsigned char byte : field) {
    number = number * 256 + byte;
  }
  return number;
}

std::int64_t size_of(const Call& call) {
  Machine& machine = call.machine;
  return machine.witness().pin(expect_number(machine, machine.send(hex_of(call.self), "size"))) / 2;
}

// The layout is one directive, with a count or `*`. Each number gets a table of its own.
std::vector<Value> unpacked(Call& call, std::string_view layout, std::size_t most) {
  if (layout == "H*") {
    return {call.machine.send(hex_of(call.self), "dup")};
  }

  const auto* directive = std::ranges::find_if(
      directives, [&](const Directive& one) { return layout.starts_with(one.name); });
  if (directive == directives.end()) {
    refuse(call);
  }
  layout.remove_prefix(directive->name.size());

  const std::size_t available = size_of(call) / directive->size;
  std::size_t count = layout == "*" ? available : 1;
  if (!layout.empty() && layout != "*" &&
      (!absl::SimpleAtoi(std::string(layout), &count) || count > available)) {
    refuse(call);
  }

  std::vector<Value> numbers;
  for (std::size_t index = 0; index < std::min(count, most); ++index) {
    numbers.push_back(strings::lifted(call.machine, plain_number, Trait::Pure,
                                      byte_operand(call, call.self),
                                      {index * directive->size, directive - directives.begin()}));
  }
  return numbers;
}

Value unpack(Call& call) {
  return call.machine.array(unpacked(call, call.size() > 0 ? call.string(0) : "C*", SIZE_MAX));
}

Value unpack_first(Call& call) {
  const std::vector<Value> fields = unpacked(call, call.string(0), 1);
  return fields.empty() ? Value() : fields.front();
}

Value size(Call& call) {
  return size_of(call);
}

Value equals(Call& call) {
  if (call[0].is<String>()) {
    refuse(call);
  }
  return is_equal(call.machine, hex_of(call.self), hex_of(call[0]));
}

}  // namespace bytes
}  // namespace

Value bytes_of_hex(Machine& machine, const ir::Text& hex) {
  auto& object = machine.make<Instance>(&machine.builtin_class(bytes::class_name));
  object.set(bytes::hex_variable, machine.string(hex));
  return object;
}

Value byte_operand(const Call& call, const Value& bytes) {
  if (const auto* hex = bytes::hex_of(bytes).as<String>()) {
    return call.machine.symbol(hex->text);
  }

  const ir::Text& text = expect_text(call.machine, bytes);
  expect_no_home(call, text);
  return call.machine.string(text);
}

std::string plain_bytes(Machine& machine, const Value& operand) {
  const std::string word = expect_word(machine, operand);
  machine.spend(std::ssize(word) / 16);
  return operand.is<Symbol>() ? absl::HexStringToBytes(word) : word;
}

void expect_no_home(const Call& call, const ir::Text& text) {
  const Session& session = call.machine.session();

  if (session.has_read_home &&
      text.literals().find(session.context.settings.root.native()) != std::string::npos) {
    call.machine.fail(
        diagnostics::rules::depends_on_checkout,
        fmt::format("`{}` of `$home` depends on where the project is checked out", call.name),
        "give it the path from the project's root, without `$home`");
  }
}

void add_bytes(Library& library) {
  BuiltinClass& type = library.define_class(bytes::class_name);
  type.parent = "BasicObject";

  type.methods.add({
      {"bytes", bytes::unpack},
      {"unpack", bytes::unpack, 1},
      {"unpack1", bytes::unpack_first, 1},
      {"size length bytesize", bytes::size},
      {"== eql?", bytes::equals, 1},
      {"method_missing", bytes::refuse, {1, Arity::any}},
  });
}

}  // namespace pwc::frontend::pbc::codecs
