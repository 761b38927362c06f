#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace pwc::support {

// The members of an object keep the order in which they were added.
using Json = nlohmann::ordered_json;

// The text is one line unless an indent is given. Bytes that are not UTF-8 become U+FFFD.
inline std::string to_json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace pwc::support
