pwc_library(pwc_console_http
  SOURCES
    connections.cpp
    endpoint.cpp
    prepared_response.cpp
    server.cpp
  USES pwc_support PkgConfig::microhttpd static::abseil static::xxhash static::zlib
       fmt::fmt-header-only Threads::Threads)
