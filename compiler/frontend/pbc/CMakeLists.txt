# ThreadSanitizer misses the return of a function when an exception passes its `catch`. A Ruby error
# passes one for each call, so a loop of them overflows the sanitizer's copy of the stack. It is
# therefore not told of calls here. It still sees every access, but a report has fewer frames.
if(PWC_SANITIZE STREQUAL thread)
  add_compile_options("SHELL:-mllvm -tsan-instrument-func-entry-exit=0")
endif()

add_subdirectory(rules)
add_subdirectory(syntax)
add_subdirectory(partial)
add_subdirectory(ruby)
add_subdirectory(spans)
add_subdirectory(recovery)
add_subdirectory(interpreter)
add_subdirectory(builtins)
add_subdirectory(job_types)
add_subdirectory(dsl)
add_subdirectory(calendar)

pwc_library(pwc_frontend_pbc
  SOURCES
    file_compiler.cpp
    outline.cpp
    pbc.cpp
    standard_library.cpp
    variants.cpp
  USES
    pwc_frontend
    pwc_pbc_builtins
    pwc_pbc_calendar
    pwc_pbc_dsl)
