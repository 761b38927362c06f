add_subdirectory(plan)
add_subdirectory(scheduler)
add_subdirectory(cli)
