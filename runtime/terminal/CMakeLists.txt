pwc_library(pwc_terminal
  SOURCES
    output.cpp
    patriot_ini.cpp
    program.cpp
  USES pwc_support static::inih)
