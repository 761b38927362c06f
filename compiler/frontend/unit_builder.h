#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "compiler/frontend/context.h"
#include "compiler/ir/unit.h"
#include "compiler/secrets/collector.h"

namespace pwc::frontend {

// A front end hands its units to the sink one at a time, in an order that follows from their paths.
using UnitSink = std::function<void(const ir::SharedUnit&)>;

// A builder holds a unit while it is being compiled.
class UnitBuilder {
 public:
  explicit UnitBuilder(const Environment& environment, std::stop_token stop = {});

  UnitBuilder(const UnitBuilder&) = delete;
  UnitBuilder& operator=(const UnitBuilder&) = delete;

  const Context& context() const { return context_; }

  // A finished unit has a record of what has been read.
  ir::SharedUnit finish(ir::Globals globals = {});

 private:
  std::shared_ptr<ir::Unit> unit_;
  source::Files files_;
  secrets::Collector collector_;
  Context context_;
};

}  // namespace pwc::frontend
