pwc_library(pwc_pbc_recovery
  SOURCES
    broken_text.cpp
    effects.cpp
    known_values.cpp
    name_patterns.cpp
    recovery.cpp
  USES pwc_ir pwc_pbc_partial pwc_pbc_ruby pwc_pbc_rules pwc_pbc_syntax)
