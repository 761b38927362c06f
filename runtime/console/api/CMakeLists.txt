pwc_library(pwc_console_api
  SOURCES
    activity.cpp
    attention.cpp
    backfills.cpp
    change_answer.cpp
    controls.cpp
    errors.cpp
    forecast.cpp
    graph.cpp
    grid.cpp
    jobs.cpp
    log.cpp
    paging.cpp
    parameters.cpp
    router.cpp
    routes.cpp
    run.cpp
    run_changes.cpp
    run_list.cpp
    search.cpp
    session.cpp
    timeline.cpp
    workers.cpp
    workflow_graph.cpp
  USES pwc_console_access pwc_operations pwc_report nlohmann_json::nlohmann_json)
target_compile_definitions(pwc_console_api PRIVATE PWC_VERSION="${PROJECT_VERSION}")
