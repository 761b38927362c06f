pwc_library(pwc_frontend
  SOURCES unit_builder.cpp unit_cache.cpp workers.cpp
  USES pwc_ir pwc_project pwc_secrets Threads::Threads)

add_subdirectory(oozie)
add_subdirectory(pbc)
