# A C++ runtime of its own would take up much of the 5 MB that it may have.
pwc_program(pwc-run SHARED_CXX_RUNTIME
  SOURCES
    arguments.cpp
    daemon.cpp
    errors.cpp
    grid.cpp
    logs.cpp
    main.cpp
    output.cpp
    progress.cpp
    repairs.cpp
    run.cpp
    simulate.cpp
    status.cpp
    upstream.cpp
    why.cpp
    wording.cpp
    worker.cpp
  USES pwc_operations pwc_terminal CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(pwc-run PRIVATE PWC_VERSION="${PROJECT_VERSION}")

# Nor is there room for speed in the code that mostly waits for processes and the store.
foreach(target pwc-run pwc_operations pwc_process pwc_store pwc_workflow)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Os>)
endforeach()
