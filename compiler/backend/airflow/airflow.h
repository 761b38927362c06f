#pragma once

#include "compiler/backend/common/context.h"

namespace pwc::backend::airflow {

// The export holds DAG files for Airflow 3, the package that they import, and a README.
GeneratedFiles generate(const Context& context);

}  // namespace pwc::backend::airflow
