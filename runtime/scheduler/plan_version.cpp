#include "runtime/scheduler/plan_version.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/plan/codec/plan_cache.h"
#include "runtime/plan/codec/plan_file.h"

namespace pwc::scheduler {
namespace {

template <class Decode>
auto decoded_from_store(store::Store& store, store::PlanId id, Decode decode) {
  try {
    return decode(store.plan_file(id).value_or(""));
  } catch (const plan::PlanError& error) {
    throw store::StoreError(
        fmt::format("cannot use a plan that the store keeps: {}", error.what()));
  }
}

}  // namespace

std::vector<std::string> job_names(const plan::Plan& plan) {
  absl::flat_hash_set<std::string_view> seen;
  std::vector<std::string> names;

  for (const plan::Job& job : plan.jobs) {
    const std::string& name = plan.expressions.strings[job.name];
    if (seen.insert(name).second) {
      names.push_back(name);
    }
  }
  return names;
}

bool has_pbc_jobs(const plan::Plan& plan) {
  return std::ranges::any_of(plan.jobs, [](const plan::Job& job) {
    return std::holds_alternative<plan::Batch>(job.work);
  });
}

plan::Plan stored_plan(store::Store& store, store::PlanId id) {
  return decoded_from_store(store, id, plan::decode_plan);
}

std::shared_ptr<const plan::Plan> shared_stored_plan(store::Store& store, store::PlanId id) {
  return decoded_from_store(store, id, plan::decode_shared_plan);
}

}  // namespace pwc::scheduler
