pwc_unit_test(plan_test
  SOURCES
    time_test.cpp
  USES pwc_plan)
