pwc_library(pwc_time
  SOURCES
    civil.cpp
    cron.cpp
    day_set.cpp
    recurrence.cpp
    zone.cpp
  USES static::abseil)
