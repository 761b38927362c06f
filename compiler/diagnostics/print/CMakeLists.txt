pwc_library(pwc_print
  SOURCES
    excerpt.cpp
    github.cpp
    json.cpp
    place.cpp
    report.cpp
    sarif.cpp
    text.cpp
  USES pwc_diagnostics nlohmann_json::nlohmann_json static::abseil static::utf8proc)
target_compile_definitions(pwc_print PRIVATE PWC_VERSION="${PROJECT_VERSION}")
