// The context holds what the rules look at, and the words and places that their findings share.

#pragma once

#include <future>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/checks/id_clashes.h"
#include "compiler/checks/missing_names.h"
#include "compiler/dependencies/deadlocks.h"
#include "compiler/dependencies/graph.h"
#include "compiler/dependencies/timings.h"
#include "compiler/ir/program.h"
#include "compiler/project/project.h"
#include "compiler/source/files.h"

namespace pwc::checks {

struct Context {
  Context(const ir::Program& program, const project::Project& project, const source::Files& files,
          const dependencies::Timings& timings);

  const ir::Program& program;
  const project::Project& project;
  const source::Files& files;
  const dependencies::Timings& timings;
  const plan::Plan& plan;

  // These need no graph, so they are looked for while it is made.
  std::shared_future<std::vector<IdClash>> id_clashes;

  dependencies::Graph graph;
  std::vector<dependencies::Deadlock> deadlocks;

  MissingNames missing_products;

  // A job that a mistake keeps out of the program may make what is needed. Any finding about who
  // makes it, or when, is then held back.
  bool may_be_made_elsewhere(const dependencies::Demand& demand) const {
    return may_be_among(missing_products, demand);
  }

  bool may_be_among(const MissingNames& products, const dependencies::Demand& demand) const;

  source::Location place_of_need(dependencies::Use use) const;
  source::Location place_of_product(dependencies::Use use) const;

  // The key sorts places by path, then by position.
  std::pair<std::string_view, source::Location> order_of(source::Location place) const;

  bool is_coordinator(plan::JobId job) const;

  // The path of the file that declares the job is given from the project's root.
  const std::string& file_of(plan::JobId job) const;

  // A job's name reads like `sh_report_{date}`.
  const std::string& name_of(plan::JobId job) const;

  // A run's id reads like `sh_report_2015-04-01`.
  std::string id_of(const plan::Run& run) const;

  // A PBC run is shown by its date, and an action by its nominal time.
  std::string time_of(const plan::Run& run) const;

  // A series reads like `sales_{date-1}`.
  std::string describe(const dependencies::Series& series) const;
};

std::string in_ticks(std::string_view text);

}  // namespace pwc::checks
