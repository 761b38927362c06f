pwc_library(pwc_terminal
  SOURCES
    output.cpp
    program.cpp
  USES pwc_support static::inih)
