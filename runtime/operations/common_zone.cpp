#include "runtime/operations/common_zone.h"

#include "runtime/operations/lookup.h"
#include "runtime/scheduler/plan_version.h"

namespace pwc::operations {

std::optional<time::Zone> common_zone(const Context& context) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  std::optional<time::Zone> common;
  for (const store::ProjectRecord& project : store->projects()) {
    const time::Zone zone = scheduler::shared_stored_plan(*store, project.plan)->zone;
    if (common && *common != zone) {
      return std::nullopt;
    }
    common = zone;
  }
  return common;
}

}  // namespace pwc::operations
