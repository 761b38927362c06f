pwc_library(pwc_alerts
  USES pwc_forecast pwc_process)

# `pwc-run` has no room for speed in code that mostly waits for the store.
target_compile_options(pwc_alerts PRIVATE $<$<CONFIG:Release>:-Os>)
