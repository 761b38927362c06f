pwc_unit_test(dependencies_test
  SOURCES
    components_test.cpp
    graph_test.cpp
    patterns_test.cpp
  USES pwc_dependencies scheduler_testing)
