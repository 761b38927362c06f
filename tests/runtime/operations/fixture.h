// Operations are tested on a real SQLite store, to which a scheduler with fake jobs gives a
// history.

#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include <gmock/gmock.h>

#include "compiler/backend/plan/plan_writer.h"
#include "runtime/operations/error.h"
#include "runtime/operations/run_selection.h"
#include "runtime/operations/selection.h"
#include "tests/runtime/scheduler/world.h"

namespace pwc::operations::testing {

using scheduler::testing::BatchSpec;
using scheduler::testing::CoordinatorSpec;
using scheduler::testing::day_of;
using scheduler::testing::Ids;
using scheduler::testing::Project;
using store::State;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Unless a test makes another project, `report` needs `sum`, which needs `load`.
class OnStore : public ::testing::Test {
 protected:
  OnStore() {
    chain_.add(BatchSpec{"load"})
        .add(BatchSpec{"sum", {{"load"}}})
        .add(BatchSpec{"report", {{"sum"}}});
  }

  std::filesystem::path write_plan(const Project& project) const {
    std::filesystem::path path = world_.store_file().parent_path() / "jobs.plan";
    std::ofstream(path, std::ios::binary) << backend::encode_plan(project.plan());
    return path;
  }

  static time::DateRange dates(const std::string& text) {
    return time::parse_dates(text).value_or(time::DateRange());
  }

  static RunSelection named(const std::string& id) { return {.ids = {id}}; }

  static RunSelection on_dates(const std::string& text) { return {.dates = dates(text)}; }

  Selection select(const Project& project, const std::string& range,
                   const std::string& filter = "") const {
    return {write_plan(project), dates(range), filter};
  }

  scheduler::testing::World world_;
  Context context_{{.file = world_.store_file()}};
  Project chain_;
};

template <class Thrown = Error, class Operation>
std::optional<typename Thrown::Kind> error_of(Operation operation) {
  try {
    operation();
  } catch (const Thrown& error) {
    return error.kind;
  }
  return std::nullopt;
}

}  // namespace pwc::operations::testing
