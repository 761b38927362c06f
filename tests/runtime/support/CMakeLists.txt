pwc_unit_test(support_test
  SOURCES
    escapes_test.cpp
    files_test.cpp
    plain_output_test.cpp
    properties_test.cpp
    utf8_test.cpp
  USES pwc_support)
