add_subdirectory(oozie)
add_subdirectory(pbc)
