add_subdirectory(pbc)
