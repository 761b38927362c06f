pwc_library(pwc_print
  SOURCES
    excerpt.cpp
    json.cpp
    place.cpp
    text.cpp
  USES pwc_diagnostics nlohmann_json::nlohmann_json)
