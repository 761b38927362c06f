pwc_unit_test(parity_test
  SOURCES
    cases.cpp
    parity_test.cpp
    plan_rules.cpp
  USES pwc_backend_airflow pwc_backend_oozie pwc_workflow nlohmann_json::nlohmann_json static::toml)
target_compile_definitions(parity_test PRIVATE PARITY_CASES="${CMAKE_CURRENT_SOURCE_DIR}/cases")

add_test(NAME parity_python
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/python_test.py)
