pwc_library(pwc_store
  SOURCES
    address.cpp
    byte_locks.cpp
    disk_reserve.cpp
    fingerprint.cpp
    log_tail.cpp
    memory_store.cpp
    mysql_client.cpp
    mysql_connection.cpp
    mysql_copy.cpp
    mysql_leases.cpp
    mysql_schema.cpp
    mysql_store.cpp
    owner_locks.cpp
    portable_tables.cpp
    record.cpp
    removals.cpp
    sqlite.cpp
    sqlite_files.cpp
    sqlite_reader.cpp
    sqlite_schema.cpp
    sqlite_store.cpp
    sqlite_writer.cpp
    store.cpp
  USES pwc_plan fmt::fmt-header-only static::sqlite static::xxhash static::zlib Threads::Threads
    ${CMAKE_DL_LIBS})

# Only its headers: the library is loaded on demand.
target_include_directories(pwc_store SYSTEM PRIVATE ${mariadb_INCLUDE_DIRS})
