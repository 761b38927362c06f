pwc_library(pwc_plan
  SOURCES
    action.cpp
    civil.cpp
    day_set.cpp
    describe.cpp
    evaluate.cpp
    plan.cpp
    recurrence.cpp
    schedule.cpp
    zone.cpp
  USES static::abseil)
