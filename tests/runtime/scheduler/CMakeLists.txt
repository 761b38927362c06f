pwc_unit_test(scheduler_test
  SOURCES
    batch_test.cpp
    coordinator_test.cpp
    fault_test.cpp
    looks_test.cpp
    project.cpp
    world.cpp
  USES pwc_backend_plan pwc_ir pwc_scheduler)
