#include "compiler/frontend/pbc/job_types/shipped.h"

#include "embedded/bq.h"
#include "embedded/common.h"
#include "embedded/gcs.h"
#include "embedded/hive.h"
#include "embedded/load_to_bigquery.h"
#include "embedded/redshift.h"
#include "embedded/s3.h"

namespace pwc::frontend::pbc {

std::span<const ShippedJobType> shipped_job_types() {
  static constexpr ShippedJobType all[] = {
      {"bq", embedded::bq},
      {"gcs", embedded::gcs},
      {"hive", embedded::hive},
      {"load_to_bigquery", embedded::load_to_bigquery},
      {"redshift", embedded::redshift},
      {"s3", embedded::s3},
  };
  return all;
}

std::string_view shipped_preamble() {
  return embedded::common;
}

}  // namespace pwc::frontend::pbc
