pwc_unit_test(console_test
  SOURCES connections_test.cpp sharing_test.cpp
  USES pwc_console_access pwc_console_load)

file(GLOB suites CONFIGURE_DEPENDS *_test.py)

foreach(file IN LISTS suites)
  cmake_path(GET file STEM suite)
  add_test(NAME console_${suite}
    COMMAND Python3::Interpreter -B -m unittest ${suite}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(console_${suite} PROPERTIES
    ENVIRONMENT PWC_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
