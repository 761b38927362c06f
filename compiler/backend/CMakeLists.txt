add_subdirectory(common)
add_subdirectory(plan)
