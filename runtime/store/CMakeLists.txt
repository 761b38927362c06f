pwc_library(pwc_store
  SOURCES
    address.cpp
    memory_store.cpp
    mysql_client.cpp
    mysql_connection.cpp
    mysql_leases.cpp
    mysql_schema.cpp
    mysql_store.cpp
    owner_locks.cpp
    record.cpp
    sqlite.cpp
    sqlite_schema.cpp
    sqlite_store.cpp
    store.cpp
  USES pwc_plan fmt::fmt static::sqlite Threads::Threads ${CMAKE_DL_LIBS})

# Only its headers: the library is loaded on demand.
target_include_directories(pwc_store SYSTEM PRIVATE ${mariadb_INCLUDE_DIRS})
