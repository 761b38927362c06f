// A survey says what the jobs of one unit need of the host that runs them. The front end fills it
// in as it goes, so it also has the jobs that errors or missing values keep out of the plan.

#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/diagnostics/rule.h"
#include "compiler/source/location.h"

namespace pwc::ir {

// pwc-run does these things otherwise than Oozie does.
enum class Difference : std::uint8_t {
  NoSchedule,
  RunsOnHost,
  NoTimeout,
  Credentials,
  HostKeys,
  Retries,
  ErrorCodes,
  Rerun
};

using FindingKey = std::pair<const diagnostics::Rule*, source::Location>;

struct SurveyedEvent {
  std::string name;

  // The URI is the dataset's template, on the job's name node.
  std::string uri;
  std::string done_flag;
};

struct SurveyedJob {
  std::string name;
  source::Location place;

  // A workflow that nothing starts has an entry too, with what its structure shows.
  bool is_started = true;

  // The job's coordinator could not be found, read or evaluated in full.
  bool has_failed = false;

  // The findings were made while this job was compiled, from these files among others.
  std::set<FindingKey> findings;
  std::set<source::FileId> files;

  std::set<std::string> missing_values;
  std::set<std::string> secret_variables;

  // Each program maps to what it is needed for.
  std::map<std::string, std::set<std::string>> clients;

  std::vector<SurveyedEvent> inputs;
  std::vector<SurveyedEvent> outputs;

  // The first are deployed paths, and the second are files of the project.
  std::set<std::string> remote_applications;
  std::set<std::string> handed_over;

  // Each of these keeps pwc-run from running a step.
  std::set<std::string> obstacles;

  std::set<Difference> differences;
};

struct Survey {
  // The job that is being compiled is the last.
  std::vector<SurveyedJob> jobs;

  // These are the findings of all the jobs, and those made for them together.
  std::set<FindingKey> findings;

  // A bundle's coordinator that is not in the project is no job, so its path is kept here.
  std::set<std::string> remote_applications;

  // The unit that starts the jobs has the paths of all coordinators and bundles, since one that
  // cannot be read starts none.
  std::map<source::FileId, std::string> scheduled_files;
};

}  // namespace pwc::ir
