pwc_unit_test(producers_test
  SOURCES
    producers_test.cpp
  USES pwc_ir pwc_plan_search)

pwc_unit_test(action_test
  SOURCES
    action_test.cpp
  USES pwc_ir)
