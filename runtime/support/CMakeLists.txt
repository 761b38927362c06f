pwc_library(pwc_support
  SOURCES
    escapes.cpp
    files.cpp
    near_match.cpp
    plain_output.cpp
    properties.cpp
    prose.cpp
    shell_words.cpp
    uri.cpp
    utf8.cpp
  USES nlohmann_json::nlohmann_json static::abseil)
