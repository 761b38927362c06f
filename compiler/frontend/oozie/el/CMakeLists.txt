pwc_library(pwc_oozie_el
  SOURCES
    character_rows.cpp
    coercion.cpp
    deferred.cpp
    evaluate.cpp
    operators.cpp
    parse_expression.cpp
    signatures.cpp
    string_functions.cpp
    symbolic.cpp
    syntax.cpp
  USES pwc_diagnostics pwc_el_grammar pwc_ir)
