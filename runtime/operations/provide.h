// An awaited product is made outside, and is there once somebody says so.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/effect.h"

namespace pwc::operations {

struct ProvideRequest {
  std::string product;

  // This is as for `chosen_projects`. Without it, each project that awaits the product
  // is meant, and it is an error if there is none.
  std::string project;

  // The product is taken back, so that its consumers wait again.
  bool undoes = false;

  bool is_dry_run = false;
  std::optional<Digest> shown;
};

struct ProvideResult {
  // The second projects had the product already, or else did not have it.
  std::vector<store::ProjectRecord> changed;
  std::vector<store::ProjectRecord> unchanged;

  // These are the waiting runs that need the product.
  std::vector<store::Record> consumers;

  // These are the ids of the runs that need the product, but have timed out and so need a rerun.
  std::vector<std::string> timed_out;

  // If there are none, waiting runs lack these products of a like name.
  std::vector<std::string> similar;

  Digest digest{};
};

ProvideResult provide(const Context& context, const ProvideRequest& request);

}  // namespace pwc::operations
