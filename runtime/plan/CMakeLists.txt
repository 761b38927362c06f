pwc_library(pwc_plan
  SOURCES
    action.cpp
    bounds.cpp
    compared_products.cpp
    deadlines.cpp
    describe.cpp
    due_time.cpp
    evaluate.cpp
    hook_settings.cpp
    limits.cpp
    mounts.cpp
    patterns.cpp
    plan.cpp
    products.cpp
    readiness.cpp
    run_settings.cpp
    schedule.cpp
    schemes.cpp
    shape.cpp
    workflow.cpp
  USES pwc_el pwc_support pwc_time)

add_subdirectory(codec)
add_subdirectory(search)
