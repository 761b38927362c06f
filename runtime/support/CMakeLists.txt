pwc_library(pwc_support
  SOURCES
    shell_words.cpp
    uri.cpp
  USES static::abseil)
