add_subdirectory(job_types)
add_subdirectory(syntax)

pwc_program(ruby_programs SOURCES ruby_programs.cpp USES pwc_frontend_pbc)
set_target_properties(ruby_programs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME ruby_programs COMMAND ruby_programs ${CMAKE_CURRENT_SOURCE_DIR}/ruby)

pwc_unit_test(partial_evaluation_test
  SOURCES partial_evaluation_test.cpp
  USES pwc_backend_plan pwc_frontend_pbc pwc_link)
set_tests_properties(partial_evaluation_test PROPERTIES
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/random)

pwc_unit_test(symbolic_values_test SOURCES symbolic_values_test.cpp USES pwc_frontend_pbc)
target_compile_definitions(symbolic_values_test
  PRIVATE PWC_PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/ruby")

pwc_program(random_calls
  SOURCES random_calls.cpp
  USES nlohmann_json::nlohmann_json pwc_backend_plan pwc_frontend_pbc pwc_link)
set_target_properties(random_calls PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME random_calls COMMAND random_calls ${CMAKE_CURRENT_SOURCE_DIR}/random/calls.grammar)

# Under the sanitizers it would take minutes.
set_tests_properties(random_calls PROPERTIES LABELS unsanitized)
set_tests_properties(ruby_programs partial_evaluation_test PROPERTIES LABELS single_threaded)

add_test(NAME planted_mistakes
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/recovery/planted_mistakes_test.py
          $<TARGET_FILE:pwc> ${PROJECT_SOURCE_DIR}/examples)
