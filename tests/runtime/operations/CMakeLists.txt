pwc_unit_test(operations_test
  SOURCES
    control_test.cpp
    main.cpp
    questions_test.cpp
    repairs_test.cpp
    running_test.cpp
    seeing_test.cpp
  USES pwc_operations scheduler_testing)
