# The API's own tests take the console through the sanitizers.
add_test(NAME browser COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/run.mjs)
set_tests_properties(browser PROPERTIES
  LABELS unsanitized
  PROCESSORS 2
  ENVIRONMENT PWC_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
