#pragma once

#include "runtime/store/owner_locks.h"
#include "runtime/store/sqlite.h"

namespace pwc::store {

void create_tables(Database& database);
void create_tables_of_format_1(Database& database);

// Lays out an empty database, and migrates an older one. Refuses, without writing to it, one that
// is newer or no job store.
void prepare_schema(Database& database, OwnerLocks& locks);

// Whether `prepare_schema` would have to write. It refuses what that refuses.
bool needs_preparing(Database& database);

// Does the same for a copy that no other process has, and then lets nothing write to it.
void prepare_copy(Database& database);

}  // namespace pwc::store
