add_test(NAME target_oozie
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/oozie_test.py
          ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR}/../shared)
