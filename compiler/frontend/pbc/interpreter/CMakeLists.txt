pwc_library(pwc_pbc_interpreter
  SOURCES
    assignments.cpp
    calls.cpp
    definitions.cpp
    generated_code.cpp
    literals.cpp
    parameters.cpp
    recorded_values.cpp
    run.cpp
    statements.cpp
    variables.cpp
  USES pwc_pbc_partial pwc_pbc_recovery pwc_pbc_ruby pwc_pbc_spans pwc_pbc_syntax)
