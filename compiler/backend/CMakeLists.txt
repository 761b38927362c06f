add_subdirectory(airflow)
add_subdirectory(common)
add_subdirectory(plan)
add_subdirectory(systemd)
