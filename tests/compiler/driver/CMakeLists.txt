pwc_unit_test(sources_test
  SOURCES
    cache_test.cpp
    file_systems_test.cpp
    fixes_test.cpp
  USES pwc_backend_plan pwc_driver pwc_print)
target_compile_definitions(sources_test PRIVATE PWC_CHECKOUT="${PROJECT_SOURCE_DIR}")

pwc_unit_test(units_test
  SOURCES
    sessions_test.cpp
    units_test.cpp
    workers_test.cpp
  USES pwc_backend_plan pwc_driver)
