#include "runtime/alerts/courier.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/alerts/channels.h"

namespace pwc::alerts {
namespace {

constexpr store::Duration first_retry_pause = std::chrono::seconds(5);
constexpr store::Duration longest_retry_pause = std::chrono::minutes(15);

// Up to so many failures, a runtime that has not tried yet does so at once: its host may be in
// better shape, or somebody may have mended the channel and be waiting to see.
constexpr int max_failures_without_pause = 2;

// A runtime that is leaving does not wait a second time for a lane that took this long to fail.
constexpr std::chrono::seconds hanging_time(10);

}  // namespace

store::Duration retry_pause(int failures) {
  constexpr int max_doublings = 10;
  return std::min(first_retry_pause * (1 << std::clamp(failures - 1, 0, max_doublings)),
                  longest_retry_pause);
}

Courier::Courier(store::Store& store, process::EventLoop& loop, OnWarning on_warning)
    : store_(store), sender_(loop, delivery_time_limit), on_warning_(std::move(on_warning)) {}

bool Courier::has_results() const {
  return std::ranges::any_of(lanes_,
                             [](const auto& entry) { return entry.second.result.has_value(); });
}

void Courier::step(std::span<const Project> projects, store::Time now) {
  if (has_results()) {
    store::Transaction transaction(store_);
    for (const auto& [key, lane] : lanes_) {
      record(lane, now);
    }
    transaction.commit();

    for (auto& [key, lane] : lanes_) {
      settle(lane);
    }
  }

  // What is dropped here makes room in its lane for the next.
  for (bool has_dropped = true; has_dropped;) {
    if (const store::Transaction reading(store_, store::Store::Access::Read);
        due_parcels(projects, now).empty()) {
      return;
    }

    store::Transaction transaction(store_);
    std::vector<Parcel> parcels = due_parcels(projects, now);
    has_dropped = std::erase_if(parcels, [&](Parcel& parcel) { return !claim(parcel); }) > 0;
    transaction.commit();

    // An alert that a crash of the host took back would be raised again under another id.
    store_.sync();
    for (const Parcel& parcel : parcels) {
      dispatch(parcel);
    }
  }
}

// Each free lane gets the oldest of the deliveries that have failed least, so that one which its
// receiver always refuses holds up no other.
std::vector<Courier::Parcel> Courier::due_parcels(std::span<const Project> projects,
                                                  store::Time now) {
  std::vector<store::DeliveryRecord> deliveries = store_.outbox().undelivered();
  std::ranges::stable_sort(deliveries, {}, &store::DeliveryRecord::failures);

  std::vector<Parcel> parcels;
  std::set<LaneKey> served;

  for (store::DeliveryRecord& delivery : deliveries) {
    const LaneKey key(delivery.project, delivery.channel);
    const auto project = std::ranges::find(projects, delivery.project, &Project::id);
    if (project == projects.end() || served.contains(key) || !is_due(delivery, lanes_[key], now)) {
      continue;
    }

    if (std::optional<store::AlertRecord> alert = store_.outbox().find_alert(delivery.alert)) {
      served.insert(key);
      parcels.push_back({&*project, std::move(delivery), std::move(*alert)});
    }
  }
  return parcels;
}

bool Courier::is_due(const store::DeliveryRecord& delivery, const Lane& lane, store::Time now) {
  if (lane.delivery || (last_call_ && lane.hangs)) {
    return false;
  }

  // A claim of its own that it does not have is from a commit whose answer was lost.
  if (delivery.owner != store::Owner::Nobody) {
    return delivery.owner == self_ || !store_.is_alive(delivery.owner);
  }
  if (delivery.failures <= max_failures_without_pause && !lane.failed.contains(delivery.alert)) {
    return true;
  }

  // A time that is further off than any pause was set by a clock that has since been put back.
  return delivery.time <= last_call_.value_or(now) || delivery.time > now + 2 * longest_retry_pause;
}

// Another runtime may have taken this one for dead, and the delivery over.
void Courier::record(const Lane& lane, store::Time now) {
  if (!lane.result) {
    return;
  }

  for (store::DeliveryRecord& delivery : store_.outbox().deliveries_of(lane.delivery->alert)) {
    const bool has_gone = lane.result->empty();
    if (delivery.channel != lane.delivery->channel || delivery.is_delivered ||
        (!has_gone && delivery.owner != lane.delivery->owner)) {
      continue;
    }

    delivery.owner = store::Owner::Nobody;
    delivery.is_delivered = has_gone;
    delivery.failures += has_gone ? 0 : 1;
    delivery.time = has_gone ? now : now + retry_pause(delivery.failures);
    delivery.problem = *lane.result;
    store_.outbox().put_delivery(delivery);
  }
}

// A lane's trouble is reported once, however many alerts it keeps back.
void Courier::settle(Lane& lane) {
  if (!lane.result) {
    return;
  }

  if (lane.result->empty()) {
    lane.failed.erase(lane.delivery->alert);
  } else {
    lane.failed.insert(lane.delivery->alert);
  }

  if (!lane.result->empty() && *lane.result != lane.problem) {
    on_warning_(fmt::format("could not send the alert about {} by {}, and will try again: {}",
                            lane.run, store::name_of(lane.delivery->channel), *lane.result));
  }

  lane.problem = *std::exchange(lane.result, std::nullopt);
  lane.delivery.reset();
}

// A delivery is dropped if its channel has been taken out of the settings.
bool Courier::claim(Parcel& parcel) {
  store::DeliveryRecord& delivery = parcel.delivery;

  if (std::ranges::count(parcel.project->channels_to(parcel.alert.audience), delivery.channel) ==
      0) {
    store_.outbox().remove_delivery(delivery);
    on_warning_(fmt::format("the alert about {} is not sent by {}, which `[alerts]` no longer has",
                            parcel.alert.run, store::name_of(delivery.channel)));
    return false;
  }

  self_ = store_.self();
  delivery.owner = self_;
  store_.outbox().put_delivery(delivery);
  return true;
}

void Courier::dispatch(const Parcel& parcel) {
  Lane& lane = lanes_[{parcel.delivery.project, parcel.delivery.channel}];
  lane.delivery = parcel.delivery;
  lane.run = parcel.alert.run;

  const auto start = std::chrono::steady_clock::now();
  send(sender_, *parcel.project, parcel.alert, parcel.delivery.channel,
       [&lane, start](const std::string& problem) {
         lane.result = problem;
         lane.hangs = !problem.empty() && std::chrono::steady_clock::now() - start >= hanging_time;
       });
}

}  // namespace pwc::alerts
