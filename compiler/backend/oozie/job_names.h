// Each job gets a name, and places to leave word that a run has succeeded.

#pragma once

#include <string>
#include <vector>

#include "compiler/backend/common/context.h"

namespace pwc::backend::oozie {

// A dataset has one path a day.
struct Dataset {
  // The name can be any text, and Oozie's dataset is named after it.
  std::string name;

  std::string uri_template;
  std::string done_flag;
};

struct JobNames {
  // The identifier names the job's files and coordinators. Later templates have `.2`, `.3` and so
  // on.
  std::string identifier;

  // Each product of a PBC job has a flag at `PRODUCT/JOB/DATE`, where the date is that of the run.
  std::vector<Dataset> flags;
};

support::Store<plan::JobId, JobNames> name_jobs(const plan::Plan& plan);

}  // namespace pwc::backend::oozie
