set(suites actions alerts changed chaos clients control forecast fs holds hooks inputs jobs joins
           kill leftovers logs metrics migration mysql name_node operating patriot pools probes
           projects promise rerun resume secrets ssh store store_files tails worker)

# The promise about size holds for what is shipped.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT PWC_SANITIZE)
  list(APPEND suites binary)
endif()

foreach(suite IN LISTS suites)
  add_test(NAME run_${suite}
    COMMAND Python3::Interpreter -B -m unittest ${suite}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(run_${suite} PROPERTIES
    ENVIRONMENT PWC_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
