pwc_library(pwc_lower
  SOURCES
    awaited_days.cpp
    hooks.cpp
    jobs.cpp
    run_settings.cpp
    setting.cpp
    slas.cpp
    task_waits.cpp
    waits.cpp
  USES pwc_dependencies pwc_ir)
