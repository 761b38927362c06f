add_subdirectory(oozie)
add_subdirectory(plan)
add_subdirectory(systemd)
