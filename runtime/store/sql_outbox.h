#pragma once

#include <string_view>

#include "runtime/store/outbox.h"

namespace pwc::store {

inline constexpr std::string_view outbox_tables = R"(
CREATE TABLE IF NOT EXISTS pwc_alerts (
  alert {serial}
) {numbered})";

template <class Database>
class SqlOutbox final : public Outbox {
 public:
  explicit SqlOutbox(Database& /*database*/) {}
};

}  // namespace pwc::store
