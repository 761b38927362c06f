// The courier delivers what is in the outbox. It claims a delivery in the store, sends it, and only
// then records it. So a kill in between repeats a message, and never loses one.
//
// Each channel of each project is a lane, with one delivery under way at a time. A lane that hangs
// holds up no other, and no job.

#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/alerts/project.h"
#include "runtime/process/sender.h"

namespace pwc::alerts {

// After so many failures, a delivery waits this long for its next try.
store::Duration retry_pause(int failures);

class Courier {
 public:
  using OnWarning = std::function<void(const std::string&)>;

  Courier(store::Store& store, process::EventLoop& loop, OnWarning on_warning);

  // This records what has ended, and starts what is due of these projects. It throws what the store
  // throws, and may then be called again.
  void step(std::span<const Project> projects, store::Time now);

  // From then on, nothing comes due any more, so that the deliveries come to an end.
  void wind_down(store::Time now) { last_call_ = now; }

  bool is_sending() const { return sender_.is_busy(); }

  // A delivery has ended, and the next step records it.
  bool has_results() const;

 private:
  using LaneKey = std::pair<store::ProjectId, store::Channel>;

  struct Lane {
    // This delivery is claimed. It has a result once it has ended, which is empty if it went well.
    std::optional<store::DeliveryRecord> delivery;
    std::optional<std::string> result;

    // Its alert is about this run.
    std::string run;

    // These deliveries have failed here.
    std::set<store::AlertId> failed;

    // The last delivery failed with this problem. The flag says that it took long to do so.
    std::string problem;
    bool hangs = false;
  };

  struct Parcel {
    const Project* project = nullptr;
    store::DeliveryRecord delivery;
    store::AlertRecord alert;
  };

  std::vector<Parcel> due_parcels(std::span<const Project> projects, store::Time now);
  bool is_due(const store::DeliveryRecord& delivery, const Lane& lane, store::Time now);
  void record(const Lane& lane, store::Time now);
  bool claim(Parcel& parcel);
  void settle(Lane& lane);
  void dispatch(const Parcel& parcel);

  store::Store& store_;
  process::Sender sender_;
  OnWarning on_warning_;

  std::map<LaneKey, Lane> lanes_;
  std::optional<store::Time> last_call_;

  // This process last claimed a delivery as this owner.
  store::Owner self_ = store::Owner::Nobody;
};

}  // namespace pwc::alerts
