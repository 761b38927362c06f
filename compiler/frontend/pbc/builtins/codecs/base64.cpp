#include <string>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include "compiler/frontend/pbc/builtins/codecs/bytes.h"
#include "compiler/frontend/pbc/builtins/codecs/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"

namespace pwc::frontend::pbc::codecs {
namespace {
namespace base64 {

// The name of the call says which form is wanted. Its argument says whether to pad.
Value plain_encode(Call& call) {
  constexpr std::size_t line_length = 60;

  std::string code = absl::Base64Escape(plain_bytes(call.machine, call.self));
  if (call.name == "urlsafe_encode64") {
    absl::StrReplaceAll({{"+", "-"}, {"/", "_"}, {"=", call[0].is_truthy() ? "=" : ""}}, &code);
  }
  if (call.name != "encode64") {
    return call.machine.string(std::move(code));
  }

  std::string lines;
  for (std::size_t at = 0; at < code.size(); at += line_length) {
    lines.append(code, at, line_length).push_back('\n');
  }
  return call.machine.string(std::move(lines));
}

Value encode(Call& call) {
  bool pads = true;
  if (call.size() > 1) {
    pads = call.take_keywords({"padding"}).front().is_truthy();
  }

  Call plain{call.machine, byte_operand(call, call[0]), call.name, {pads}};
  return lift(plain, plain_encode);
}

// `decode64` skips what is no digit, and stops at the first padding that could be one.
std::string digits_in(std::string_view code) {
  std::string digits;
  for (const char byte : code) {
    if (byte == '=' && digits.size() % 4 >= 2) {
      break;
    }
    if (absl::ascii_isalnum(byte) || byte == '+' || byte == '/') {
      digits += byte;
    }
  }

  // One digit alone has less than a byte.
  digits.resize(digits.size() - (digits.size() % 4 == 1 ? 1 : 0));
  return digits;
}

Value decode(Call& call) {
  std::string code = call.string(0);
  call.machine.spend(std::ssize(code) / 16);

  if (call.name == "urlsafe_decode64") {
    absl::StrReplaceAll({{"-", "+"}, {"_", "/"}}, &code);
    code.append(code.ends_with('=') ? 0 : (4 - code.size() % 4) % 4, '=');
  }

  std::string bytes;
  const bool is_read = absl::Base64Unescape(digits_in(code), &bytes);
  if (!is_read || (call.name != "decode64" && absl::Base64Escape(bytes) != code)) {
    call.machine.raise("ArgumentError", "invalid base64");
  }

  strings::expect_utf8(call.machine, bytes);
  return call.machine.string(std::move(bytes));
}

}  // namespace base64
}  // namespace

void add_base64(Library& library) {
  library.define_module("Base64").class_methods.add({
      {"encode64 strict_encode64", base64::encode, 1},
      {"urlsafe_encode64", base64::encode, {1, 2}},
      {"decode64 strict_decode64 urlsafe_decode64", base64::decode, 1, Trait::Pure},
  });
}

}  // namespace pwc::frontend::pbc::codecs
