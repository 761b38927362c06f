pwc_library(pwc_forecast
  SOURCES
    capacity.cpp
    coming_runs.cpp
    estimates.cpp
    expectations.cpp
    forecast.cpp
    forecaster.cpp
    outlooks.cpp
    overlay_store.cpp
    queues.cpp
    simulation.cpp
    troubles.cpp
    warning.cpp
  USES pwc_scheduler)
