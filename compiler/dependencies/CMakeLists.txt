pwc_library(pwc_dependencies
  SOURCES
    components.cpp
    deadlocks.cpp
    excuses.cpp
    graph.cpp
    loops.cpp
    matcher.cpp
    name_table.cpp
    printed_date.cpp
    run_search.cpp
    sample_dates.cpp
    series.cpp
    shifted_dates.cpp
    speller.cpp
    stamp.cpp
  USES pwc_plan)
