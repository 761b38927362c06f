// A survey tells what moving a project's jobs off Oozie needs.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/ir/survey.h"
#include "compiler/source/files.h"
#include "runtime/plan/plan.h"

namespace pwc::inspect {

struct SurveySources {
  const plan::Plan& plan;
  const source::Files& files;
  std::span<const std::shared_ptr<const ir::Survey>> units;

  // The first are as the user sees them. The second are as the passes made them, with none merged
  // or turned off, and may quote a secret.
  std::span<const diagnostics::Diagnostic> findings;
  std::span<const diagnostics::Diagnostic> reported;

  // A finding of the first rules keeps a job from running, and one of the second says that it runs
  // otherwise than under Oozie.
  std::span<const diagnostics::Rule* const> obstacle_rules;
  std::span<const diagnostics::Rule* const> difference_rules;
};

struct Survey {
  // Of those that apply to a job, the last counts.
  enum class Status : std::uint8_t {
    Ready,
    Unstarted,
    NeedsValues,
    NeedsOozie,
    Blocked,
    HasErrors
  };

  struct Job {
    std::string name;
    source::Location place;
    Status status = Status::Ready;

    // A workflow that nothing starts counts as a job.
    bool is_started = true;
  };

  enum class Topic : std::uint8_t {
    Error,
    Obstacle,
    Value,
    Remote,
    HandedOver,
    Client,
    Secret,
    Feed,
    Difference
  };

  // A row is one thing to see to.
  struct Row {
    Topic topic{};
    std::string name;
    std::string detail;

    // The row of a finding has its rule as the name, its message as the detail, and its place.
    source::Location place;

    // These are positions in `jobs`.
    std::set<std::size_t> jobs;
  };

  std::vector<Job> jobs;

  // The rows are in the order of their topics, and then those with the most jobs come first.
  std::vector<Row> rows;
};

Survey survey(const SurveySources& sources);

}  // namespace pwc::inspect
