pwc_unit_test(ir_test
  SOURCES
    algebra_test.cpp
  USES pwc_ir)
