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
