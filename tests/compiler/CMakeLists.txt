add_subdirectory(ir)
add_subdirectory(frontend)
add_subdirectory(backend)
