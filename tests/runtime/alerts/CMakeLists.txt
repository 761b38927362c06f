pwc_unit_test(alerts_test
  SOURCES
    gathering_test.cpp
    lateness_test.cpp
    monitor_test.cpp
  USES pwc_alerts scheduler_testing)

set_tests_properties(alerts_test PROPERTIES LABELS single_threaded)
