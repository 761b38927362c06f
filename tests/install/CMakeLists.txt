add_test(NAME install
  COMMAND Python3::Interpreter -B -m unittest install_test
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(install PROPERTIES LABELS unsanitized ENVIRONMENT PWC_BUILD=${PROJECT_BINARY_DIR})
