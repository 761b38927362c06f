pwc_library(pwc_dependencies
  SOURCES
    components.cpp
    deadlocks.cpp
    exemptions.cpp
    graph.cpp
    loops.cpp
    matcher.cpp
    name_renderer.cpp
    name_table.cpp
    name_time.cpp
    printed_date.cpp
    run_search.cpp
    sample_dates.cpp
    series.cpp
    shifted_dates.cpp
  USES pwc_plan_search)
