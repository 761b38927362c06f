#pragma once

#include "runtime/store/mysql_connection.h"

namespace pwc::store {

// There is no format if the database holds no store.
std::optional<std::int64_t> format_of(Connection& connection);

// The tables are created unless they are there, and a newer format is refused. All of their names
// start with `pwc_`, so they can share a database with Patriot's.
void prepare_schema(Connection& connection);

}  // namespace pwc::store
