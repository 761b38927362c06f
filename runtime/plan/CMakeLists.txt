pwc_library(pwc_plan
  SOURCES
    action.cpp
    bounds.cpp
    civil.cpp
    day_set.cpp
    describe.cpp
    evaluate.cpp
    name_search.cpp
    outline_index.cpp
    plan.cpp
    producers.cpp
    recurrence.cpp
    schedule.cpp
    shape.cpp
    zone.cpp
  USES static::abseil)
