pwc_library(pwc_lower
  SOURCES
    awaited_days.cpp
    hooks.cpp
    jobs.cpp
    setting.cpp
    task_waits.cpp
    time_limits.cpp
    waits.cpp
  USES pwc_dependencies pwc_ir)
