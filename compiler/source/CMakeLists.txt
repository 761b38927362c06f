pwc_library(pwc_source
  SOURCES
    files.cpp
    utf8.cpp
  USES fmt::fmt static::utf8proc)
