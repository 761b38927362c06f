pwc_library(pwc_time
  SOURCES
    civil.cpp
    cron.cpp
    cron_fields.cpp
    day_set.cpp
    recurrence.cpp
    zone.cpp
  USES static::abseil)
