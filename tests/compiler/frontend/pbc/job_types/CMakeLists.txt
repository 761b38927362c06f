add_test(NAME pbc_shipped_job_types
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_shipped.py $<TARGET_FILE:pwc>)
