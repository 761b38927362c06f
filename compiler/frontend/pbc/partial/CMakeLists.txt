pwc_library(pwc_pbc_partial
  SOURCES
    tabulator.cpp
    text_cursor.cpp
    text_order.cpp
    text_rules.cpp
    witness.cpp
  USES pwc_ir)
