pwc_library(scheduler_testing
  SOURCES
    project.cpp
    world.cpp
  USES pwc_backend_plan pwc_ir pwc_scheduler)

pwc_unit_test(scheduler_test
  SOURCES
    batch_test.cpp
    coordinator_test.cpp
    fault_test.cpp
    looks_test.cpp
    registrar_test.cpp
  USES scheduler_testing)
