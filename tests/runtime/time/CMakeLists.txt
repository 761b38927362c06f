pwc_unit_test(time_test
  SOURCES
    time_test.cpp
  USES pwc_time)
