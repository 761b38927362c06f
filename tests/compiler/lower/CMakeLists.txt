pwc_unit_test(lower_test
  SOURCES
    jobs_test.cpp
    run_settings_test.cpp
    waits_test.cpp
  USES pwc_lower)
