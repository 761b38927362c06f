pwc_library(pwc_pbc_calendar
  SOURCES
    calendar.cpp
    interval.cpp
  USES pwc_diagnostics pwc_pbc_rules pwc_source pwc_time)
