pwc_library(pwc_console_http
  SOURCES
    connections.cpp
    endpoint.cpp
    prepared_response.cpp
    server.cpp
  USES pwc_support PkgConfig::microhttpd PkgConfig::zlib static::abseil static::xxhash
       fmt::fmt-header-only Threads::Threads)
