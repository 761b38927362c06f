add_subdirectory(source)
add_subdirectory(diagnostics)
add_subdirectory(ir)
add_subdirectory(secrets)
add_subdirectory(frontend)
add_subdirectory(link)
add_subdirectory(dependencies)
add_subdirectory(checks)
add_subdirectory(lower)
add_subdirectory(backend)
add_subdirectory(project)
add_subdirectory(driver)
add_subdirectory(inspect)
add_subdirectory(diff)
add_subdirectory(lsp)
add_subdirectory(cli)

# Little of the time of `pwc check` is spent in these, and -O1 compiles them sooner.
foreach(target
    pwc pwc_backend_airflow pwc_backend_common pwc_backend_oozie pwc_backend_systemd
    pwc_diff pwc_graph pwc_inspect pwc_lower pwc_lsp pwc_oozie_copy pwc_print)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
