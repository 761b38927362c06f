pwc_library(pwc_pbc_job_types SOURCES shipped.cpp)

foreach(name IN ITEMS common bq gcs hive load_to_bigquery redshift s3)
  pwc_embed(pwc_pbc_job_types ${name} ${name}.pat)
endforeach()
