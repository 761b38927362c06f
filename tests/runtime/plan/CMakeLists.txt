pwc_unit_test(plan_test
  SOURCES
    java_regex_test.cpp
    time_test.cpp
    uri_test.cpp
  USES pwc_plan)

pwc_unit_test(producers_test
  SOURCES
    producers_test.cpp
  USES pwc_ir)

pwc_unit_test(action_test
  SOURCES
    action_test.cpp
  USES pwc_ir)
