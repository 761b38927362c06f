// A statement takes these values in place of its question marks.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <variant>

#include "runtime/store/record.h"

namespace pwc::store {

// A blob's bytes need not be text.
struct Blob {
  std::string_view bytes;
};

// The first is null.
using SqlValue = std::variant<std::monostate, std::int64_t, std::string_view, Blob>;

template <class T>
SqlValue sql_value(const T& value) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return static_cast<std::int64_t>(value);
  } else if constexpr (std::is_same_v<T, Time>) {
    return value.time_since_epoch().count();
  } else if constexpr (std::is_same_v<T, Blob>) {
    return value;
  } else {
    return std::string_view(value);
  }
}

template <class T>
SqlValue sql_value(const std::optional<T>& value) {
  return value ? sql_value(*value) : SqlValue();
}

}  // namespace pwc::store
