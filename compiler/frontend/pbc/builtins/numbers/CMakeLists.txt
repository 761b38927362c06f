pwc_library(pwc_pbc_numbers
  SOURCES
    comparisons.cpp
    conversions.cpp
    counting.cpp
    exact.cpp
    float.cpp
    integer.cpp
    math.cpp
    numbers.cpp
    numeric.cpp
    operators.cpp
    rational.cpp
    real_steps.cpp
    rounding.cpp
  USES pwc_pbc_core)
