pwc_library(pwc_inspect
  SOURCES
    outline.cpp
    run_details.cpp
    run_json.cpp
    run_view.cpp
  USES pwc_plan fmt::fmt nlohmann_json::nlohmann_json)

add_subdirectory(graph)
