// These are the parts of JSON-RPC and of the Language Server Protocol 3.17 that all features share.

#pragma once

#include <compare>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "compiler/lsp/framing.h"

namespace pwc::lsp {

// A client's value may be nested to any depth, so it is moved or read, and never copied or printed.
using Json = nlohmann::json;

enum class ErrorCode : std::int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  RequestFailed = -32803
};

class ResponseError : public std::runtime_error {
 public:
  ResponseError(ErrorCode code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

// A message is a request if it has an id, and else a notification.
struct Message {
  std::optional<Json> id;
  std::string method;
  Json params;

  // A message that is neither gets this as its answer.
  std::optional<ResponseError> error;

  bool is_notification(std::string_view name) const { return !id && !error && method == name; }
};

// A client's answer to a request of the server gives nothing.
std::optional<Message> read_message(const Frame& frame);

// The result is null where anything on the way is missing, or is no object.
const Json& member(const Json& value, std::initializer_list<const char*> names);

// These throw a ResponseError unless the member is there, and is of that type.
const std::string& string_member(const Json& value, std::initializer_list<const char*> names);
const Json& array_member(const Json& value, std::initializer_list<const char*> names);

// Both parts count from 0, and the character counts UTF-16 units.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t character = 0;

  auto operator<=>(const Position&) const = default;
};

struct Range {
  Position start;
  Position end;
};

Position read_position(const Json& value);
Range read_range(const Json& value);

void to_json(Json& json, const Range& range);

std::uint32_t utf16_size(std::string_view text);

// The result is how many bytes of the line come before the character. One past the line's end
// stands for that end.
std::size_t bytes_before(std::string_view line, std::uint32_t character);

}  // namespace pwc::lsp
