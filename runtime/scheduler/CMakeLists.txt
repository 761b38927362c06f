pwc_library(pwc_scheduler
  SOURCES
    agenda.cpp
    catalog.cpp
    downstream.cpp
    graph.cpp
    history.cpp
    hooks.cpp
    inputs.cpp
    lookout.cpp
    reasons.cpp
    registrar.cpp
    scheduler.cpp
    scheduler_attempts.cpp
    scheduler_waits.cpp
    timing.cpp
  USES pwc_store)
