#pragma once

#include <string>
#include <vector>

#include "compiler/backend/common/context.h"
#include "compiler/backend/systemd/calendar.h"

namespace pwc::backend::systemd {

// A service runs the jobs that are due at the same times in the same place, and no others. So it
// has slots of its own, and is never busy with the long job of another schedule.
struct Service {
  // The name is made from the calendar and the place, as in "daily-00h00".
  std::string name;

  // The calendar is never empty.
  Calendar calendar;

  // The node and host come from `exec_node` and `exec_host`, or are empty.
  std::string node;
  std::string host;

  // Each job is listed by its first template.
  std::vector<plan::JobId> jobs;
};

// The services come in order of name. A job that is never due is in none.
std::vector<Service> divide_into_services(const Context& context);

}  // namespace pwc::backend::systemd
