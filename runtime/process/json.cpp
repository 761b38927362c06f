#include "runtime/process/json.h"

#include <absl/strings/str_join.h>
#include <nlohmann/json.hpp>

namespace pwc::process {

namespace {

template <class Scalar>
std::string json_of(const Scalar& value) {
  return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_of(const JsonObjects& list) {
  return "[" + absl::StrJoin(list.objects, ",") + "]";
}

}  // namespace

std::string json_object(std::initializer_list<JsonField> fields) {
  const auto write = [](std::string* out, const JsonField& field) {
    *out += json_of(std::string(field.name)) + ":" +
            std::visit([](const auto& value) { return json_of(value); }, field.value);
  };
  return "{" + absl::StrJoin(fields, ",", write) + "}";
}

}  // namespace pwc::process
