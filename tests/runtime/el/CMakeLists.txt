pwc_unit_test(el_test
  SOURCES
    java_regex_test.cpp
  USES pwc_el)
