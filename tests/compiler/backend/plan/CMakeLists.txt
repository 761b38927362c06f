pwc_unit_test(plan_file_test
  SOURCES
    plan_file_test.cpp
  USES pwc_backend_plan pwc_ir)
