pwc_library(pwc_forecast
  SOURCES
    simulation.cpp
  USES pwc_scheduler)
