add_subdirectory(source)
add_subdirectory(diagnostics)
add_subdirectory(ir)
add_subdirectory(backend)
