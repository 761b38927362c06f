pwc_library(pwc_console
  SOURCES
    output.cpp
    program.cpp
  USES fmt::fmt static::utf8proc)
