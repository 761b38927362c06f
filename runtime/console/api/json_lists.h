#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "runtime/support/json.h"

namespace pwc::console::api {

// The array has a row for each of the first so many items.
template <class Items, class RowOf = std::identity>
support::Json json_list(const Items& items, const RowOf& row_of = {}, std::size_t most = SIZE_MAX) {
  support::Json list = support::Json::array();
  for (auto item = items.begin(); item != items.end() && list.size() < most; ++item) {
    list.push_back(std::invoke(row_of, *item));
  }
  return list;
}

// The object has the `count` of all the items, and rows for the `first` of them.
template <class Items, class RowOf = std::identity>
support::Json json_first(const Items& items, std::size_t most, const RowOf& row_of = {}) {
  return support::Json::object_t{{"count", items.size()},
                                 {"first", json_list(items, row_of, most)}};
}

}  // namespace pwc::console::api
