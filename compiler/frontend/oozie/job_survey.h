// A surveyor gives each job of a unit its entry in the unit's survey, with what was found and what
// was missing while that job was compiled. Without a survey it only compiles them.

#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "compiler/frontend/oozie/job_collector.h"

namespace pwc::frontend::oozie {

class JobSurveyor {
 public:
  // The submission is the unit's own copy of the job's.
  JobSurveyor(const StartedJob& job, Submission& submission)
      : job_(job), submission_(submission), missing_at_start_(submission.missing.size()) {}

  void add_coordinator(const coordinator::StartedCoordinator& start, const std::string& name,
                       const std::function<void()>& compile);

  void add_workflow(const std::function<void()>& compile);

  // This is called once the submission has reported all that it has gathered.
  void finish();

 private:
  void add(std::string name, source::Location place, const std::function<void()>& compile);

  const StartedJob& job_;
  Submission& submission_;

  // What was missing when the job was started is missing for all of its coordinators.
  std::size_t missing_at_start_;
};

// This is called once the structure of a workflow that nothing starts has been checked.
void survey_lone_workflow(DocumentLoader& loader, const std::filesystem::path& file);

void survey_files(const DocumentLoader& loader, const OozieFiles& files);

// This adds the applications that the lookups did not find in the project to the unit's survey.
void survey_lookups(const Context& context, const std::vector<PathLookup>& lookups);

}  // namespace pwc::frontend::oozie
