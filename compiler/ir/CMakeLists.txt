pwc_library(pwc_ir
  SOURCES
    algebra.cpp
    algebra_calendar.cpp
    digit_probe.cpp
    expression_copier.cpp
    home.cpp
    importer.cpp
    masked_text.cpp
    nodes.cpp
    program.cpp
    symbols.cpp
    text.cpp
    texts.cpp
    wording.cpp
  USES pwc_diagnostics pwc_plan pwc_source)
