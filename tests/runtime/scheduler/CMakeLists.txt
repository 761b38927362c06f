pwc_library(scheduler_testing
  SOURCES
    project.cpp
    world.cpp
  USES pwc_backend_plan pwc_ir pwc_scheduler)

pwc_unit_test(scheduler_test
  SOURCES
    backfill_test.cpp
    batch_test.cpp
    control_test.cpp
    coordinator_test.cpp
    fault_test.cpp
    looks_test.cpp
    measurements_test.cpp
    pools_test.cpp
    registrar_test.cpp
    wait_limits_test.cpp
  USES scheduler_testing)

pwc_program(play_histories
  SOURCES
    histories/main.cpp
    histories/model.cpp
    histories/player.cpp
    histories/process.cpp
  USES scheduler_testing)
set_target_properties(play_histories PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME histories COMMAND play_histories 1 300)

# In this rare one, a consumer on a loop and another need the same run from before the project.
add_test(NAME history_with_shared_need COMMAND play_histories 21892 1)

set_tests_properties(scheduler_test histories PROPERTIES LABELS single_threaded)
