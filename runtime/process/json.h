#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <variant>
#include <vector>

namespace pwc::process {

// A list of what `json_object` has given.
struct JsonObjects {
  std::vector<std::string> objects;
};

using JsonValue = std::variant<std::nullptr_t, std::int64_t, std::string, JsonObjects>;

struct JsonField {
  const char* name;
  JsonValue value;
};

// One line. Bytes that are not UTF-8 become U+FFFD.
std::string json_object(std::initializer_list<JsonField> fields);

}  // namespace pwc::process
