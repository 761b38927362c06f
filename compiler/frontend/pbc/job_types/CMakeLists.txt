pwc_library(pwc_pbc_job_types SOURCES shipped.cpp)

foreach(word IN ITEMS hive)
  pwc_embed(pwc_pbc_job_types ${word} ${word}.pat)
endforeach()
