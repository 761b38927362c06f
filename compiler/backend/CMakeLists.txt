add_subdirectory(common)
add_subdirectory(plan)
add_subdirectory(systemd)
