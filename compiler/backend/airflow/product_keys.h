// A sensor has to know this much of all DAGs to judge a need on a run that Airflow does not have.

#pragma once

#include <string>

#include "compiler/backend/airflow/layout.h"

namespace pwc::backend::airflow {

// The key is the same in every build for a product that gives each run the same names, whichever
// job makes it.
std::string product_key(const plan::Expressions& expressions, const plan::Entry& product);

// The file is `makers.json`. For each task that makes products, it has their keys, and the number
// of the task's loop if its needs lead back to it.
std::string product_keys_file(const plan::Expressions& expressions, const Layout& layout);

}  // namespace pwc::backend::airflow
