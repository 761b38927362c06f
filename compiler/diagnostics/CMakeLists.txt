pwc_library(pwc_diagnostics
  SOURCES
    catalogue.cpp
    diagnostics.cpp
    fix.cpp
    near_match.cpp
  USES pwc_source static::abseil)

add_subdirectory(print)
