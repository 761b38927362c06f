add_subdirectory(syntax)
