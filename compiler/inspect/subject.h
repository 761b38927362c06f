// A subject is what the NAME of `pwc impact` stands for.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/inspect/flow.h"

namespace pwc::inspect {

struct Subject {
  enum class Kind : std::uint8_t { Job, Product, Folder };

  Kind kind = Kind::Job;

  // A job has templates, and the others have the needs for them, if there are any.
  std::vector<plan::JobId> templates;
  std::vector<dependencies::DemandId> demands;
};

// The name is taken for the first of these that the project has: a job's name or a run's id, a
// product or a URI, a job's or a product's name without its date, and the start of some URIs.
std::optional<Subject> find_subject(const Flow& flow, const std::string& name);

std::optional<std::string> nearest_subject(const Flow& flow, const std::string& name);

}  // namespace pwc::inspect
