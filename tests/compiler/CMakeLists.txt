add_subdirectory(ir)
add_subdirectory(frontend)
add_subdirectory(checks)
add_subdirectory(backend)
