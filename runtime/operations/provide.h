// An awaited product is made outside, and is there once somebody says so.

#pragma once

#include <string>
#include <vector>

#include "runtime/operations/context.h"

namespace pwc::operations {

struct ProvideRequest {
  std::string product;

  // This is a project's name or its plan's path. Without it, each project that awaits the product
  // is meant, and it is an error if there is none.
  std::string project;

  // The product is taken back, so that its consumers wait again.
  bool undoes = false;
};

struct ProvideResult {
  // The second projects had the product already, or else did not have it.
  std::vector<store::ProjectRecord> changed;
  std::vector<store::ProjectRecord> unchanged;

  // These are the ids of the runs that need the product, but have timed out and so need a rerun.
  std::vector<std::string> timed_out;

  // These are the ids of the waiting runs that need the product.
  std::vector<std::string> consumers;

  // If there are none, waiting runs lack these products of a like name.
  std::vector<std::string> similar;
};

ProvideResult provide(const Context& context, const ProvideRequest& request);

}  // namespace pwc::operations
