pwc_library(pwc_diagnostics
  SOURCES
    diagnostics.cpp
    near_match.cpp
  USES pwc_source)
