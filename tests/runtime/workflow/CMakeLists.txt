pwc_unit_test(workflow_test
  SOURCES
    file_change_test.cpp
    glob_test.cpp
    interpreter_test.cpp
    workflow_fixture.cpp
  USES pwc_workflow)
