// A deployment collects what all the jobs add to the export.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/backend/common/context.h"
#include "compiler/backend/oozie/time_format.h"

namespace pwc::backend::oozie {

using Properties = std::map<std::string, std::string>;

struct BundleEntry {
  std::string name;

  // The path starts at the output folder.
  std::string path;

  source::Location place;
  ServerClock clock;
  std::optional<time::Instant> kick_off;
  bool is_critical = false;
  Properties properties;
};

struct Deployment {
  GeneratedFiles files;
  std::vector<BundleEntry> entries;

  // Each submission is a properties file that starts something.
  std::vector<std::string> submissions;

  // Each of these properties stands for an `exec_node`.
  std::set<std::string> queues;

  // pwc would apply these rules to the output, for things that the sources intend.
  std::set<std::string> lints;

  // The rest says what the README has to ask for.
  time::DateRange batch_dates;
  bool has_batch_jobs = false;
  bool has_slas = false;
  bool sends_mail = false;
  std::int64_t max_retries = 0;
  std::size_t max_workflow_size = 0;
  std::set<std::string> secrets;
  std::set<std::string> variables;
  std::set<std::string> absent_files;

  // An error is reported at `place` if XML cannot hold the markup.
  void add_xml(std::string path, const Markup& root, std::string_view heading,
               source::Location place, const Context& context);
};

// The heading is the first line of each of a job's files.
std::string heading_of(plan::JobId job, const Context& context);

}  // namespace pwc::backend::oozie
