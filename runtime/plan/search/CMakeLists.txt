pwc_library(pwc_plan_search
  SOURCES
    name_search.cpp
    producers.cpp
    search_cache.cpp
    skeleton_index.cpp
  USES pwc_plan)
