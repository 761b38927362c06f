// An awaited product is made outside its project, and is there once somebody has provided it.

#pragma once

#include <optional>
#include <string_view>

#include "runtime/store/projects.h"

namespace pwc::store {

class Provisions {
 public:
  virtual ~Provisions() = default;

  // With both, the store gets a new edition, so that the runtimes at work see the change.
  virtual void add(ProjectId project, std::string_view product, Time time) = 0;
  virtual void remove(ProjectId project, std::string_view product) = 0;

  // The result is when the product was provided, if it was.
  virtual std::optional<Time> find(ProjectId project, std::string_view product) = 0;

  // The second project gets what has been provided to the first.
  virtual void copy(ProjectId from, ProjectId to) = 0;

  // The project's number may be given to another.
  virtual void clear(ProjectId project) = 0;
};

}  // namespace pwc::store
