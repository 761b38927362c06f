#include "runtime/plan/codec/plan_cache.h"

#include <algorithm>
#include <list>
#include <mutex>

#include "runtime/plan/codec/plan_file.h"

namespace pwc::plan {
namespace {

struct KeptPlan {
  std::string file;
  std::shared_ptr<const Plan> plan;
};

struct PlanCache {
  std::mutex mutex;
  std::size_t capacity = 0;

  // The one that was used last comes first.
  std::list<KeptPlan> plans;
};

PlanCache& plan_cache() {
  static PlanCache cache;
  return cache;
}

}  // namespace

void keep_decoded_plans(std::size_t count) {
  const std::lock_guard lock(plan_cache().mutex);
  plan_cache().capacity = count;
}

// The lock is held while a plan is decoded, since the threads that wait mostly want that one.
std::shared_ptr<const Plan> decode_shared_plan(std::string file) {
  PlanCache& cache = plan_cache();
  const std::lock_guard lock(cache.mutex);

  const auto kept = std::ranges::find(cache.plans, file, &KeptPlan::file);
  if (kept != cache.plans.end()) {
    cache.plans.splice(cache.plans.begin(), cache.plans, kept);
    return kept->plan;
  }

  auto plan = std::make_shared<const Plan>(decode_plan(file));
  cache.plans.push_front({std::move(file), plan});
  while (cache.plans.size() > cache.capacity) {
    cache.plans.pop_back();
  }
  return plan;
}

}  // namespace pwc::plan
