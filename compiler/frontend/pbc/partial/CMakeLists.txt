pwc_library(pwc_pbc_partial
  SOURCES
    secret_holes.cpp
    tabulator.cpp
    text_cursor.cpp
    text_order.cpp
    text_rules.cpp
    witness.cpp
  USES pwc_frontend pwc_ir pwc_plan pwc_source pwc_time)
