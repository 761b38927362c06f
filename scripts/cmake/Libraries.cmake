# Outside libraries. They are linked statically where that can be done, so that the programs start
# quickly and pwc-run can be copied to a host on its own.

find_package(PkgConfig REQUIRED)

# pwc_static_library(NAME MODULE...) makes the target static::NAME from pkg-config modules.
function(pwc_static_library name)
  pkg_check_modules(${name} REQUIRED QUIET ${ARGN})

  set(archives "")
  set(libraries ${${name}_LIBRARIES})
  list(REMOVE_DUPLICATES libraries)
  list(REMOVE_ITEM libraries m rt pthread dl atomic)
  foreach(library IN LISTS libraries)
    find_library(${library}_ARCHIVE lib${library}.a HINTS ${${name}_LIBRARY_DIRS} REQUIRED)
    list(APPEND archives ${${library}_ARCHIVE})
  endforeach()
  list(JOIN archives "," archives)

  add_library(static::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(static::${name} INTERFACE ${${name}_INCLUDE_DIRS})
  target_link_libraries(static::${name} INTERFACE "$<LINK_GROUP:RESCAN,${archives}>")
endfunction()

pwc_static_library(abseil absl_time absl_flat_hash_map absl_flat_hash_set absl_strings absl_str_format)
pwc_static_library(expat expat)
pwc_static_library(pcre2 libpcre2-8)
pwc_static_library(inih inih)
pwc_static_library(md libmd)
pwc_static_library(pugixml pugixml)
pwc_static_library(sqlite sqlite3)
pwc_static_library(utf8proc libutf8proc)
pwc_static_library(xxhash libxxhash)
pwc_static_library(yaml yaml-0.1)
pwc_static_library(zlib zlib)
pwc_static_library(zstd libzstd)

# libcsv is under the LGPL, so it stays shared. It has no pkg-config module.
find_library(CSV_LIBRARY csv REQUIRED)

# The compiler makes millions of small objects, and spends a quarter less time with this allocator.
# Sanitizers bring their own.
add_library(pwc_allocator INTERFACE)
if(NOT PWC_SANITIZE)
  find_library(JEMALLOC_ARCHIVE libjemalloc_pic.a REQUIRED)
  target_link_libraries(pwc_allocator INTERFACE ${JEMALLOC_ARCHIVE})

  # Its debug information is larger than all of pwc.
  target_link_options(pwc_allocator INTERFACE $<$<CONFIG:Release>:LINKER:--strip-debug>)
endif()

find_program(FLATC flatc REQUIRED)
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(utf8cpp REQUIRED)
pkg_check_modules(mariadb REQUIRED QUIET libmariadb)
pkg_check_modules(oniguruma REQUIRED QUIET IMPORTED_TARGET GLOBAL oniguruma)

# The console faces the network, so these stay shared, and get the system's security updates.
pkg_check_modules(gnutls REQUIRED QUIET IMPORTED_TARGET GLOBAL gnutls)
pkg_check_modules(microhttpd REQUIRED QUIET IMPORTED_TARGET GLOBAL libmicrohttpd)

# Debian's toml++ has no archive, but its headers hold the whole library.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
add_library(static::toml INTERFACE IMPORTED GLOBAL)
target_include_directories(static::toml INTERFACE ${TOML_INCLUDE_DIR})
target_compile_definitions(static::toml INTERFACE TOML_ENABLE_FORMATTERS=0)

# Nor has fmt. The compiler links its shared library, which builds sooner. The parts that only
# pwc-run uses take fmt::fmt-header-only.
find_package(fmt REQUIRED)
