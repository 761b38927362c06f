set(suites actions chaos clients control fs hooks inputs jobs joins kill leftovers logs migration mysql
           name_node patriot probes projects promise rerun resume secrets ssh store store_files worker)

# The promise about size holds for what is shipped.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT PWC_SANITIZE)
  list(APPEND suites binary)
endif()

file(GLOB suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.py)  # TEMPORARY
list(TRANSFORM suites REPLACE _test.py "")  # TEMPORARY
foreach(suite IN LISTS suites)
  add_test(NAME run_${suite}
    COMMAND Python3::Interpreter -B -m unittest ${suite}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(run_${suite} PROPERTIES
    ENVIRONMENT PWC_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
