pwc_library(pwc_source
  SOURCES
    boundary.cpp
    files.cpp
    utf8.cpp
  USES fmt::fmt static::utf8proc)
