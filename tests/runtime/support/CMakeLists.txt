pwc_unit_test(support_test
  SOURCES
    uri_test.cpp
  USES pwc_support)
