pwc_library(pwc_inspect
  SOURCES
    flow.cpp
    impact.cpp
    job_details.cpp
    outline.cpp
    run_details.cpp
    run_json.cpp
    run_view.cpp
    subject.cpp
    survey.cpp
  USES pwc_dependencies pwc_diagnostics pwc_ir pwc_plan fmt::fmt nlohmann_json::nlohmann_json)

add_subdirectory(graph)
