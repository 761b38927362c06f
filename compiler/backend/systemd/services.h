#pragma once

#include <string>
#include <vector>

#include "compiler/backend/common/context.h"
#include "compiler/backend/systemd/calendar.h"

namespace pwc::backend::systemd {

// The jobs that are due at the same times, in the same place. A service runs these and no others,
// so it has slots of its own, and is never busy with the long job of another schedule.
struct Service {
  // Of its calendar and place: "daily-00h00".
  std::string name;

  // Never empty.
  Calendar calendar;

  // From `exec_node` and `exec_host`, or empty.
  std::string node;
  std::string host;

  // The first template of each.
  std::vector<plan::JobId> jobs;
};

// In order of name. A job that is never due is in none.
std::vector<Service> divide_into_services(const Context& context);

}  // namespace pwc::backend::systemd
