// Once all jobs are started, each is compiled to a unit of its own, on any thread.

#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "compiler/frontend/oozie/job_collector.h"
#include "compiler/frontend/unit_builder.h"

namespace pwc::frontend::oozie {

// The units of a project share these. None holds anything that depends on who asked first.
struct Caches {
  Caches(const std::vector<std::filesystem::path>& poms, const Context& context)
      : sources(poms, context) {}

  SourceCaches sources;
  workflow::ScannedFiles scanned_files;
  coordinator::DatasetSummaries datasets;
};

// The whole project decides these for each coordinator of a job, or for its workflow.
struct JobPlace {
  // The name is made distinct from all others.
  std::string name;

  // A coordinator that has a file or a line of its own adds to the budget.
  bool has_own_line = false;
};

struct JobUnit {
  std::unique_ptr<UnitBuilder> builder;

  Budget budget;
  bool is_over_budget = false;

  // Both members mean what they do in `DocumentLoader`.
  std::vector<PathLookup> lookups;
  std::set<std::string> started;
};

// `starting` is the loader with which the jobs were started, which is only read.
JobUnit compile_job(const StartedJob& job, const std::vector<JobPlace>& places,
                    const DocumentLoader& starting, Caches& caches, Budget budget);

// A workflow that nothing starts is checked for its structure alone.
JobUnit check_lone_workflow(const std::filesystem::path& file, const DocumentLoader& starting,
                            Caches& caches, Budget budget);

}  // namespace pwc::frontend::oozie
