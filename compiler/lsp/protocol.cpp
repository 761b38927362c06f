#include "compiler/lsp/protocol.h"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "compiler/source/decoding.h"
#include "runtime/support/utf8.h"

namespace pwc::lsp {
namespace {

// The result is the first two digits of the `\u` escape that the text starts with, or empty.
std::string escape_start(std::string_view text) {
  return text.starts_with("\\u") && text.size() >= 6
             ? absl::AsciiStrToLower(std::string(text.substr(2, 2)))
             : "";
}

// An editor's buffer may hold bytes that are not UTF-8, or half of a UTF-16 pair. The parser
// refuses both, and to lose that edit would spoil all later ones.
std::string with_bad_characters_replaced(std::string_view body) {
  std::string text = source::with_bad_bytes_replaced(body);

  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    const std::string first = escape_start(std::string_view(text).substr(at));
    if (first < "d8" || first > "df") {
      continue;
    }

    const std::string second = escape_start(std::string_view(text).substr(at + 6));
    if (first < "dc" && second >= "dc" && second <= "df") {
      at += 6;
    } else {
      text.replace(at + 2, 4, "fffd");
    }
  }
  return text;
}

Json parse_body(const std::string& body) {
  Json json = Json::parse(body, nullptr, /*allow_exceptions=*/false);
  if (json.is_discarded()) {
    json = Json::parse(with_bad_characters_replaced(body), nullptr, /*allow_exceptions=*/false);
  }
  return json;
}

Message refused(ErrorCode code, const std::string& reason, Json id = nullptr) {
  return {.id = std::make_optional(std::move(id)), .error = ResponseError(code, reason)};
}

[[noreturn]] void fail_on_member(std::initializer_list<const char*> names, std::string_view type) {
  throw ResponseError(ErrorCode::InvalidParams,
                      fmt::format("`{}` must be {}", fmt::join(names, "."), type));
}

std::uint32_t count_member(const Json& value, const char* name) {
  const Json& count = member(value, {name});
  if (!count.is_number() || count.get<double>() < 0) {
    fail_on_member({name}, "a number that is not negative");
  }
  return static_cast<std::uint32_t>(std::min<double>(count.get<double>(), INT32_MAX));
}

std::uint32_t utf16_units(char byte) {
  if (support::continues_character(byte)) {
    return 0;
  }
  return static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
}

}  // namespace

std::optional<Message> read_message(const Frame& frame) {
  if (!frame.fault.empty()) {
    return refused(ErrorCode::ParseError, frame.fault);
  }

  Json json = parse_body(frame.body);
  if (json.is_discarded()) {
    return refused(ErrorCode::ParseError, "the message is not JSON");
  }
  if (!json.is_object()) {
    return refused(ErrorCode::InvalidRequest, "a message must be an object");
  }
  if (!json.contains("method") && (json.contains("result") || json.contains("error"))) {
    return std::nullopt;
  }

  const Json& id = member(json, {"id"});
  if (json.contains("id") && !id.is_number() && !id.is_string()) {
    return refused(ErrorCode::InvalidRequest, "`id` must be a number or a string");
  }

  const Json& method = member(json, {"method"});
  if (!method.is_string()) {
    return refused(ErrorCode::InvalidRequest, "`method` must be a string", id);
  }

  Message message{.method = method.get<std::string>(), .params = std::move(json["params"])};
  if (!id.is_null()) {
    message.id.emplace(id);
  }
  return message;
}

const Json& member(const Json& value, std::initializer_list<const char*> names) {
  static const Json missing;

  const Json* found = &value;
  for (const char* name : names) {
    found = found->contains(name) ? &found->at(name) : &missing;
  }
  return *found;
}

const std::string& string_member(const Json& value, std::initializer_list<const char*> names) {
  const Json& found = member(value, names);
  if (!found.is_string()) {
    fail_on_member(names, "a string");
  }
  return found.get_ref<const std::string&>();
}

const Json& array_member(const Json& value, std::initializer_list<const char*> names) {
  const Json& found = member(value, names);
  if (!found.is_array()) {
    fail_on_member(names, "an array");
  }
  return found;
}

Position read_position(const Json& value) {
  return {count_member(value, "line"), count_member(value, "character")};
}

Range read_range(const Json& value) {
  const Position start = read_position(member(value, {"start"}));
  const Position end = read_position(member(value, {"end"}));
  return {std::min(start, end), std::max(start, end)};
}

void to_json(Json& json, const Range& range) {
  json = {{"start", {{"line", range.start.line}, {"character", range.start.character}}},
          {"end", {{"line", range.end.line}, {"character", range.end.character}}}};
}

std::uint32_t utf16_size(std::string_view text) {
  std::uint32_t size = 0;
  for (const char byte : text) {
    size += utf16_units(byte);
  }
  return size;
}

std::size_t bytes_before(std::string_view line, std::uint32_t character) {
  std::size_t size = 0;
  for (std::uint32_t units = 0; size < line.size(); ++size) {
    units += utf16_units(line[size]);
    if (units > character) {
      break;
    }
  }
  return size;
}

}  // namespace pwc::lsp
