# A C++ runtime of its own would take up much of the 5 MB that it may have.
pwc_program(pwc-run SHARED_CXX_RUNTIME
  SOURCES
    arguments.cpp
    chosen_runs.cpp
    daemon.cpp
    dry_run.cpp
    follower.cpp
    grid.cpp
    host_ports.cpp
    job_list.cpp
    left_out.cpp
    loaded_plan.cpp
    logs.cpp
    main.cpp
    notes.cpp
    output.cpp
    plan_watcher.cpp
    progress.cpp
    prune.cpp
    rerun.cpp
    run.cpp
    session.cpp
    short_life.cpp
    simulate.cpp
    status.cpp
    steps.cpp
    subject.cpp
    tick.cpp
    times.cpp
    upstream.cpp
    why.cpp
    worker.cpp
  USES pwc_terminal pwc_workflow CLI11::CLI11)
target_compile_definitions(pwc-run PRIVATE PWC_VERSION="${PROJECT_VERSION}")

# Nor is there room for speed in code that mostly waits.
foreach(target pwc-run pwc_terminal pwc_process pwc_scheduler pwc_store pwc_workflow)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Os>)
endforeach()

# A fixed address saves the table of relocations, and the time to apply it at each start.
target_link_options(pwc-run PRIVATE -no-pie)
