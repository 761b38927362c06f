add_test(NAME oozie_closed_form
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/closed_form_test.py $<TARGET_FILE:pwc>)

add_test(NAME oozie_deployed_paths
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/deployed_paths_test.py
          $<TARGET_FILE:pwc>)

add_test(NAME oozie_corpus
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/corpus_test.py $<TARGET_FILE:pwc>
          ${PROJECT_SOURCE_DIR}/../shared/corpus)
set_tests_properties(oozie_corpus PROPERTIES SKIP_RETURN_CODE 77)
