#pragma once

#include "runtime/store/owner_locks.h"
#include "runtime/store/sqlite.h"

namespace pwc::store {

void create_tables(Database& database);

// Lays out an empty database, and migrates an older one. Refuses, without writing to it, one that
// is newer or no job store.
void prepare_schema(Database& database, OwnerLocks& locks);

}  // namespace pwc::store
