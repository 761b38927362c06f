// A digest object keeps its message, and works the digest out when it is asked. One of a text with
// the date in it becomes a table.

#include <algorithm>
#include <array>
#include <string>

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <md5.h>
#include <sha1.h>
#include <sha2.h>

#include "compiler/frontend/pbc/builtins/codecs/bytes.h"
#include "compiler/frontend/pbc/builtins/codecs/methods.h"
#include "compiler/frontend/pbc/builtins/files/reading.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::codecs {
namespace {
namespace digest {

struct Algorithm {
  std::string_view class_name;
  char* (*write_hex)(const std::uint8_t*, std::size_t, char*);
  std::int64_t size;
  std::int64_t block_size;
};

constexpr auto algorithms = std::to_array<Algorithm>({
    {"Digest::MD5", MD5Data, MD5_DIGEST_LENGTH, MD5_BLOCK_LENGTH},
    {"Digest::SHA1", SHA1Data, SHA1_DIGEST_LENGTH, SHA1_BLOCK_LENGTH},
    {"Digest::SHA256", SHA256Data, SHA256_DIGEST_LENGTH, SHA256_BLOCK_LENGTH},
    {"Digest::SHA384", SHA384Data, SHA384_DIGEST_LENGTH, SHA384_BLOCK_LENGTH},
    {"Digest::SHA512", SHA512Data, SHA512_DIGEST_LENGTH, SHA512_BLOCK_LENGTH},
});

// `Digest::SHA2.new` takes the number of bits.
constexpr std::string_view any_sha2 = "Digest::SHA2";

// The algorithm is a position among those above, and the message an Array of byte operands.
constexpr std::string_view algorithm_variable = "algorithm";
constexpr std::string_view message_variable = "message";

const Algorithm* algorithm_for_new(const Call& call) {
  Machine& machine = call.machine;

  for (const Class* type : call.receiver<Class>().ancestors()) {
    const std::int64_t bits = type->name == any_sha2 && call.size() > 0 ? call.integer(0) : 256;
    const std::string name =
        type->name == any_sha2 ? fmt::format("Digest::SHA{}", bits) : type->name;

    const auto* found = std::ranges::find(algorithms, name, &Algorithm::class_name);
    if (found != algorithms.end() && bits > 1) {
      return found;
    }
    if (type->name == any_sha2) {
      machine.raise("ArgumentError", fmt::format("unsupported bit length: {}", bits));
    }
  }
  machine.raise("NotImplementedError", "Digest::Base is an abstract class");
}

Value make(Call& call) {
  auto& digest = call.machine.make<Instance>(&call.receiver<Class>());
  digest.set(algorithm_variable, algorithm_for_new(call) - algorithms.begin());
  digest.set(message_variable, call.machine.array());
  return digest;
}

Value variable_of(const Call& call, std::string_view name) {
  return call.receiver<Instance>().get(name);
}

const Algorithm& algorithm_at(Machine& machine, const Value& position) {
  return algorithms.at(expect_number(machine, position).expect_constant());
}

Value reset(Call& call) {
  call.machine.will_change(call.receiver<Instance>());
  call.receiver<Instance>().set(message_variable, call.machine.array());
  return call.self;
}

Value own_message(Call& call) {
  call.machine.will_change(call.receiver<Instance>());
  call.receiver<Instance>().set(message_variable,
                                call.machine.send(variable_of(call, message_variable), "dup"));
  return call.self;
}

Value append(const Call& call, const Value& operand) {
  call.machine.will_change(call.receiver<Instance>());
  call.machine.send(variable_of(call, message_variable), "push", {operand});
  return call.self;
}

Value update(Call& call) {
  return append(call, byte_operand(call, call[0]));
}

Value update_from_file(Call& call) {
  std::string bytes = files::read_bytes(call.machine, call[0]);

  return append(call, support::is_utf8(bytes)
                          ? Value(call.machine.string(std::move(bytes)))
                          : Value(call.machine.symbol(absl::BytesToHexString(bytes))));
}

Value plain_hex(Call& call) {
  std::string message;
  for (const Value& operand : call.receiver<Array>().items(call.machine)) {
    strings::grow(call.machine, message, plain_bytes(call.machine, operand));
  }

  std::array<char, SHA512_DIGEST_STRING_LENGTH> hex{};
  algorithm_at(call.machine, call[0])
      .write_hex(reinterpret_cast<const std::uint8_t*>(message.data()), message.size(), hex.data());
  return call.machine.string(hex.data());
}

Value hex_of(const Call& call, const Value& message) {
  return strings::lifted(call.machine, plain_hex, Trait::Pure, message,
                         {variable_of(call, algorithm_variable)});
}

// The name of the call says in which form. With a text, or with `!`, the message is then forgotten.
Value finish(Call& call) {
  Machine& machine = call.machine;
  const Value hex = hex_of(call, call.size() > 0 ? machine.array({byte_operand(call, call[0])})
                                                 : variable_of(call, message_variable));
  if (call.size() > 0 || call.name.ends_with('!')) {
    reset(call);
  }

  if (call.name.starts_with("hexdigest") || call.name == "to_s") {
    return hex;
  }
  const Value bytes = bytes_of_hex(machine, expect_text(machine, hex));
  return call.name.starts_with("digest")
             ? bytes
             : machine.send(machine.builtin_class("Base64"), "strict_encode64", {bytes});
}

// The first argument goes to the method of a new object, and any other to `new`.
Value ask_new_object(Call& call) {
  if (call.size() == 0) {
    call.machine.raise("ArgumentError", "no data given");
  }

  const Value digest =
      call.machine.send(call.self, "new", {call.arguments.begin() + 1, call.arguments.end()});
  return call.machine.send(digest, call.name, {call[0]});
}

Value equals(Call& call) {
  Machine& machine = call.machine;
  const bool is_digest = machine.is_a(call[0], machine.builtin_class("Digest::Base"));

  return is_equal(machine, machine.send(call.self, "hexdigest"),
                  is_digest ? machine.send(call[0], "hexdigest") : call[0]);
}

Value size(Call& call) {
  const Algorithm& algorithm = algorithm_at(call.machine, variable_of(call, algorithm_variable));
  return call.name == "block_length" ? algorithm.block_size : algorithm.size;
}

Value plain_hexencode(Call& call) {
  return call.machine.string(absl::BytesToHexString(plain_bytes(call.machine, call.self)));
}

Value hexencode(Call& call) {
  return strings::lifted(call.machine, plain_hexencode, Trait::Pure, byte_operand(call, call[0]));
}

void add_tables(Library& library) {
  library.define_module("Digest").class_methods.add({{"hexencode", hexencode, 1}});
  library.refuse("Digest::RMD160 OpenSSL", "use `Digest::SHA256`, `SHA1` or `MD5`");

  BuiltinClass& base = library.define_class("Digest::Base");
  base.class_methods.add({
      {"new", make, {0, 1}},
      {"hexdigest digest base64digest file", ask_new_object, {0, 2}},
  });
  base.methods.add({
      {"update <<", update, 1},
      {"file", update_from_file, 1},
      {"reset", reset},
      {"initialize_copy", own_message, 1},
      {"hexdigest digest base64digest", finish, {0, 1}},
      {"hexdigest! digest! base64digest! to_s", finish},
      {"==", equals, 1},
      {"digest_length length size block_length", size},
  });

  library.define_class(any_sha2).parent = base.name;
  for (const Algorithm& algorithm : algorithms) {
    library.define_class(algorithm.class_name).parent = base.name;
  }
}

}  // namespace digest
}  // namespace

void add_digest(Library& library) {
  digest::add_tables(library);
}

}  // namespace pwc::frontend::pbc::codecs
