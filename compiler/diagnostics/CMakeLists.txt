pwc_library(pwc_diagnostics
  SOURCES
    catalogue.cpp
    diagnostics.cpp
    fix.cpp
  USES pwc_source pwc_support static::abseil)

add_subdirectory(print)
