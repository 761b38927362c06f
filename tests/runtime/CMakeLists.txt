add_subdirectory(plan)
add_subdirectory(store)
add_subdirectory(scheduler)
add_subdirectory(cli)
