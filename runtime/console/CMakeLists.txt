add_subdirectory(http)
add_subdirectory(access)
add_subdirectory(load)
add_subdirectory(api)
add_subdirectory(page)

pwc_program(pwc-console
  SOURCES
    all_routes.cpp
    console.cpp
    main.cpp
    settings.cpp
  USES pwc_console_api pwc_console_load pwc_page pwc_options pwc_allocator)
target_compile_definitions(pwc-console PRIVATE PWC_VERSION="${PROJECT_VERSION}")
