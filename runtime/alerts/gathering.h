// These rules turn events into alerts, so that nobody is buried in messages:
//
// - The events of one topic share an alert, and later ones wait until an hour has passed.
// - Beyond a score of topics in an hour, all that there are share one alert every few minutes.
//
// They hold for each kind of event and each audience by itself.

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/store/outbox.h"

namespace pwc::alerts {

constexpr store::Duration topic_pause = std::chrono::hours(1);
constexpr std::int64_t max_topics_told_singly = 20;
constexpr store::Duration flood_pause = std::chrono::minutes(5);

// A bundle is what one alert tells.
struct Bundle {
  // These are positions among the events, in the order that they have there. In a flood, a
  // backfill's come last.
  std::vector<std::size_t> events;

  // These two are as in a store::AlertRecord.
  std::vector<std::int64_t> told;
  std::int64_t topics = 1;
};

struct Gathering {
  std::vector<Bundle> bundles;

  // These are about the events that are left, as in a store::WatchRecord.
  std::optional<store::Time> next_release;
  bool releases_on_leaving = false;
};

// The alerts are the project's of the last hour. A runtime that is leaving may have no successor,
// so it holds back only the later events of a topic that is no backfill's.
Gathering gather(std::span<const store::EventRecord> events,
                 std::span<const store::AlertRecord> recent, store::Time now, bool is_leaving);

// Stores hold these values, which are the same on every host.
std::int64_t hash_of(std::initializer_list<std::string_view> parts);

}  // namespace pwc::alerts
