#include "runtime/process/json.h"

#include <nlohmann/json.hpp>

namespace pwc::process {

std::string json_object(std::initializer_list<JsonField> fields) {
  nlohmann::ordered_json object;

  for (const JsonField& field : fields) {
    std::visit([&](const auto& value) { object[field.name] = value; }, field.value);
  }
  return object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace pwc::process
