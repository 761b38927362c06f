// What the jobs are called, and where each leaves word that a run has succeeded.

#pragma once

#include <string>
#include <vector>

#include "compiler/backend/common/context.h"

namespace pwc::backend::oozie {

// Paths, one a day.
struct Dataset {
  // Any text, to name its dataset after.
  std::string name;

  std::string uri_template;
  std::string done_flag;
};

struct JobNames {
  // Of its files and coordinators. The templates of one job have `.2`, `.3` and so on.
  std::string identifier;

  // One for each product of a PBC job: `PRODUCT/JOB/DATE`, where the date is that of the run.
  std::vector<Dataset> flags;
};

support::Store<plan::JobId, JobNames> name_jobs(const plan::Plan& plan);

}  // namespace pwc::backend::oozie
