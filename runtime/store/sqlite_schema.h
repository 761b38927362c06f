#pragma once

#include "runtime/store/owner_locks.h"
#include "runtime/store/sqlite.h"

namespace pwc::store {

void create_tables(Database& database);
void create_tables_of_format_1(Database& database);

// An empty database is laid out, and an older one is migrated. One that is newer, or is no job
// store, is refused without being written to.
void prepare_schema(Database& database, OwnerLocks& locks);

// The answer is yes if `prepare_schema` would have to write. Both refuse the same databases.
bool needs_preparing(Database& database);

// A copy that no other process has is prepared in the same way, and then nothing may write to it.
void prepare_copy(Database& database);

}  // namespace pwc::store
