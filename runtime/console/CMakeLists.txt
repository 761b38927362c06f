add_subdirectory(http)
add_subdirectory(access)
add_subdirectory(api)
add_subdirectory(page)
