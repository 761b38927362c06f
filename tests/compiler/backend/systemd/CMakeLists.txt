add_test(NAME systemd_units
  COMMAND Python3::Interpreter -B -m unittest systemd.units_test
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/..)
set_tests_properties(systemd_units PROPERTIES
  ENVIRONMENT PWC_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
