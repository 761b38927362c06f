pwc_library(pwc_store
  SOURCES
    owner_locks.cpp
    record.cpp
    sqlite.cpp
    sqlite_schema.cpp
    sqlite_store.cpp
  USES pwc_plan fmt::fmt static::sqlite)
