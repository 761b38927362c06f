pwc_library(pwc_backend_airflow
  SOURCES
    airflow.cpp
    batch_dag.cpp
    calendars.cpp
    calls.cpp
    coordinator_dag.cpp
    dag_file.cpp
    deadlines.cpp
    job_settings.cpp
    layout.cpp
    needs.cpp
    numbers.cpp
    pools.cpp
    product_keys.cpp
    python.cpp
    schedules.cpp
    texts.cpp
    workflow.cpp
  USES pwc_backend_common nlohmann_json::nlohmann_json static::utf8proc
       static::xxhash)

pwc_embed(pwc_backend_airflow airflow_readme deploying.md)

# Embeds each module of the support package, and lists them as `pwc::embedded::airflow_support`.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/pwc_airflow pwc_airflow/*.py)
foreach(module IN LISTS modules)
  string(REGEX REPLACE "^_*([a-z_]*[a-z])_*\\.py$" "airflow_\\1_py" name ${module})
  pwc_embed(pwc_backend_airflow ${name} pwc_airflow/${module})
  string(APPEND includes "#include \"embedded/${name}.h\"\n")
  string(APPEND entries "  std::pair{\"${module}\", ${name}},\n")
endforeach()

file(CONFIGURE OUTPUT embedded/airflow_support.h @ONLY CONTENT [[
#pragma once

#include <array>
#include <utility>

@includes@
namespace pwc::embedded {

inline constexpr std::array airflow_support{
@entries@};

}
]])
