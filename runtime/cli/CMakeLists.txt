# A C++ runtime of its own would take up much of the 5 MB that it may have.
pwc_program(pwc-run SHARED_CXX_RUNTIME
  SOURCES
    alerts.cpp
    arguments.cpp
    changed_rows.cpp
    control.cpp
    control_arguments.cpp
    daemon.cpp
    errors.cpp
    forecast.cpp
    forecast_arguments.cpp
    forecast_text.cpp
    grid.cpp
    history.cpp
    logs.cpp
    main.cpp
    metrics.cpp
    monitoring_arguments.cpp
    output.cpp
    parser.cpp
    progress.cpp
    repair_arguments.cpp
    repairs.cpp
    report_arguments.cpp
    run.cpp
    running_arguments.cpp
    simulate.cpp
    status.cpp
    summary.cpp
    table.cpp
    upstream.cpp
    why.cpp
    worker.cpp
  USES pwc_report pwc_options CLI11::CLI11)
target_compile_definitions(pwc-run PRIVATE PWC_VERSION="${PROJECT_VERSION}")

# Nor is there room for speed in the code that mostly waits for processes and the store. The
# scheduler is no slower for it.
foreach(target pwc-run pwc_alerts pwc_el pwc_operations pwc_options pwc_process pwc_report
               pwc_scheduler pwc_store pwc_terminal pwc_workflow)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Os>)
endforeach()
