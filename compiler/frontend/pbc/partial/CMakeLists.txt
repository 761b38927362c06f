pwc_library(pwc_pbc_partial
  SOURCES
    item_terms.cpp
    secret_holes.cpp
    tabulator.cpp
    text_cursor.cpp
    text_order.cpp
    text_rules.cpp
    witness.cpp
    witness_items.cpp
  USES pwc_ir)
