pwc_library(pwc_pbc_numbers
  SOURCES
    comparisons.cpp
    conversions.cpp
    exact.cpp
    float.cpp
    integer.cpp
    loops.cpp
    math.cpp
    numbers.cpp
    numeric.cpp
    operators.cpp
    rational.cpp
    real_steps.cpp
    rounding.cpp
  USES pwc_pbc_core pwc_pbc_partial pwc_pbc_ruby pwc_pbc_spans)
