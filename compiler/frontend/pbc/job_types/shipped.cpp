#include "compiler/frontend/pbc/job_types/shipped.h"

#include "embedded/hive.h"

namespace pwc::frontend::pbc {

std::span<const ShippedJobType> shipped_job_types() {
  static constexpr ShippedJobType all[] = {
      {"hive", embedded::hive},
  };
  return all;
}

}  // namespace pwc::frontend::pbc
