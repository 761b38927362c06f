pwc_library(pwc_source
  SOURCES
    files.cpp
  USES fmt::fmt static::utf8proc)
