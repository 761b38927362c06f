#pragma once

#include "compiler/frontend/oozie/coordinator/dataset.h"
#include "compiler/frontend/oozie/coordinator/timetable.h"

namespace pwc::frontend::oozie::coordinator {

// This class answers `coord:current` and the other functions of an event's instances.
class InstanceFunctions {
 public:
  InstanceFunctions(const time::Recurrence& instances, const time::Zone& zone,
                    const Timetable& timetable, ApplicationReader& reader);

  el::Value operator()(const el::Call& call) const;

  // The index of `current(0)` is negative before the first instance.
  ir::Number current() const { return current_; }

 private:
  el::Value instance(ir::Number index, el::TimeMeaning meaning) const;
  el::Value offset(const el::Call& call) const;
  el::Value search(const el::Call& call) const;
  el::Value as_time(el::Value value) const;
  std::optional<ir::Number> measure(const el::Call& call) const;

  const time::Recurrence& instances_;
  const time::Zone& zone_;
  const Timetable& timetable_;
  ApplicationReader& reader_;
  ir::Algebra& algebra_;
  ir::Number current_;
};

}  // namespace pwc::frontend::oozie::coordinator
