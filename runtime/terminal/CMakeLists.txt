pwc_library(pwc_terminal
  SOURCES
    output.cpp
    program.cpp
  USES static::abseil static::utf8proc)
