pwc_library(forecast_testing
  SOURCES
    replay/estate.cpp
    replay/replay.cpp
    site.cpp
  USES pwc_forecast scheduler_testing)

pwc_unit_test(forecast_test
  SOURCES
    estimates_test.cpp
    forecast_test.cpp
    replay_test.cpp
  USES forecast_testing)
set_tests_properties(forecast_test PROPERTIES LABELS single_threaded)

pwc_program(replay_month
  SOURCES
    replay/main.cpp
  USES forecast_testing)
set_target_properties(replay_month PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
