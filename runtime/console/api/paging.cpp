#include "runtime/console/api/paging.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>

namespace pwc::console::api {

std::size_t read_limit(const Parameters& parameters, std::size_t usual, std::size_t most) {
  const std::optional<std::int64_t> limit =
      parameters.integer("limit", 1, static_cast<std::int64_t>(most));
  return limit ? static_cast<std::size_t>(*limit) : usual;
}

std::string cursor_for(const std::string& place) {
  return absl::WebSafeBase64Escape(place);
}

std::optional<std::string> read_cursor(const Parameters& parameters) {
  const std::optional<std::string> cursor = parameters.text("cursor");
  if (!cursor) {
    return std::nullopt;
  }

  std::string place;
  if (!absl::WebSafeBase64Unescape(*cursor, &place)) {
    refuse_cursor();
  }
  return place;
}

void refuse_cursor() {
  refuse_parameter("cursor", "must be the `next` of an earlier page of this list");
}

Pager::Pager(const Parameters& parameters, std::size_t usual_limit, std::size_t most)
    : limit_(read_limit(parameters, usual_limit, most)) {
  std::uint32_t offset = 0;
  if (!absl::SimpleAtoi(read_cursor(parameters).value_or("0"), &offset)) {
    refuse_cursor();
  }
  offset_ = offset;
}

bool Pager::takes_row() {
  ++rows_;
  return rows_ > offset_ && !has_more();
}

Json Pager::next() const {
  return has_more() ? Json(cursor_for(std::to_string(offset_ + limit_))) : Json();
}

}  // namespace pwc::console::api
