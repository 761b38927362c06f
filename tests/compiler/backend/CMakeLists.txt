add_subdirectory(plan)
add_subdirectory(systemd)
