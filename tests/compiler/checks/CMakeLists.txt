add_test(NAME checks_against_brute_force
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/property_test.py $<TARGET_FILE:pwc>)

add_test(NAME deadlines_against_brute_force
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/deadline_property_test.py
          $<TARGET_FILE:pwc>)
