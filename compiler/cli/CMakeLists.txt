pwc_program(pwc
  SOURCES
    arguments.cpp
    baseline.cpp
    build.cpp
    check.cpp
    diff.cpp
    execute.cpp
    expand.cpp
    explain.cpp
    file_changes.cpp
    fixer.cpp
    graph.cpp
    impact.cpp
    init.cpp
    init_existing.cpp
    lsp.cpp
    main.cpp
    named_workflows.cpp
    output.cpp
    patriot.cpp
    patriot_keys.cpp
    report.cpp
    runtime_process.cpp
    selection.cpp
    survey.cpp
    timings.cpp
  USES
    pwc_backend_airflow
    pwc_backend_common
    pwc_allocator
    pwc_backend_oozie
    pwc_backend_plan
    pwc_backend_systemd
    pwc_terminal
    pwc_diff
    pwc_driver
    pwc_graph
    pwc_ir
    pwc_lsp
    pwc_print
    pwc_project
    pwc_store
    CLI11::CLI11)
target_compile_definitions(pwc PRIVATE PWC_VERSION="${PROJECT_VERSION}")

pwc_embed(pwc rules_page ${PROJECT_SOURCE_DIR}/docs/rules.md)
pwc_embed(pwc sample_jobs sample/daily.pbc)
pwc_embed(pwc sample_settings sample/pwc.toml)
