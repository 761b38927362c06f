pwc_library(pwc_backend_common
  SOURCES
    context.cpp
    folder.cpp
    hooks.cpp
    identifiers.cpp
  USES pwc_diagnostics pwc_ir pwc_project static::utf8proc static::xxhash)
