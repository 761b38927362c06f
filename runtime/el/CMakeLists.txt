pwc_library(pwc_el
  SOURCES
    calls.cpp
    java_classes.cpp
    java_pattern.cpp
    java_pattern_reader.cpp
    java_regex.cpp
    java_text.cpp
    partitions.cpp
    secrets.cpp
    spell_call.cpp
  USES pwc_support pwc_time static::pcre2)
