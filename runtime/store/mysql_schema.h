#pragma once

#include "runtime/store/mysql_connection.h"

namespace pwc::store {

// Nothing if the database holds no store.
std::optional<std::int64_t> format_of(Connection& connection);

// Creates the tables unless they are there, and refuses a newer format. All of their names start
// with `pwc_`, so they can share a database with Patriot's.
void prepare_schema(Connection& connection);

}  // namespace pwc::store
