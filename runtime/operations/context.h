// An operation is one question or action of an operator. It opens the store itself, gives its
// result as data, and neither prints nor ends the process. It throws Error, and lets through the
// errors of the layers below: scheduler::Refusal, store::StoreError and plan::PlanError.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtime/plan/plan.h"
#include "runtime/store/address.h"

namespace pwc::operations {

struct Context {
  store::Address store;

  // These mounts come on top of every plan's.
  std::vector<plan::Mount> mounts;

  // What is changed by hand is recorded in this name. Without one, it is whoever runs this process.
  std::optional<store::Actor> actor;
};

// If several of the dates have a run with this id, the latest is meant.
struct RunName {
  std::string id;
  time::DateRange dates = store::all_dates;
};

// A result that may be long is handed over a row at a time, so that it is never held as a whole.
template <class Row>
using Visit = std::function<void(const Row&)>;

}  // namespace pwc::operations
