#include "runtime/alerts/gathering.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <xxhash.h>

namespace pwc::alerts {
namespace {

// This gathers the events of one kind for one audience.
class Gatherer {
 public:
  Gatherer(std::span<const store::EventRecord> events, store::Time now, bool is_leaving,
           Gathering& result)
      : events_(events), now_(now), is_leaving_(is_leaving), result_(result) {}

  void remember(const store::AlertRecord& alert) {
    // The clock may have been set back.
    const store::Time raised = std::min(alert.raised, now_);

    for (const std::int64_t hash : alert.told) {
      told_until_[hash] = std::max(told_until_[hash], raised + topic_pause);
    }
    topics_told_ += alert.topics;
    last_alert_ = std::max(last_alert_, raised);
    runs_seen_.insert(alert.run);
  }

  void add(std::size_t position) {
    const store::EventRecord& event = events_[position];

    // Whoever has run it again is waiting to hear, so that failure has a topic of its own.
    const bool has_failed_again =
        event.kind == store::EventKind::Failed && !runs_seen_.insert(event.id).second;
    const std::string topic = has_failed_again ? std::to_string(event.hash) : event.topic;

    const auto [entry, is_new] = positions_of_topics_.try_emplace(topic, topics_.size());
    Bundle& bundle = is_new ? topics_.emplace_back() : topics_[entry->second];
    bundle.events.push_back(position);

    // That a run has not ended in time is news, even to those who know that it started late.
    if (const std::int64_t hash = hash_of({topic, event.aspect});
        std::ranges::count(bundle.told, hash) == 0) {
      bundle.told.push_back(hash);
    }
  }

  void finish() {
    std::erase_if(topics_, [&](const Bundle& topic) { return is_held_back(topic); });
    if (topics_.empty()) {
      return;
    }

    const store::Time next_in_flood = last_alert_ + flood_pause;
    if (topics_told_ + std::ssize(topics_) <= max_topics_told_singly) {
      std::ranges::move(topics_, std::back_inserter(result_.bundles));
    } else if (topics_told_ < max_topics_told_singly || is_leaving_ || now_ >= next_in_flood) {
      result_.bundles.push_back(all_in_one());
    } else {
      hold_until(next_in_flood, /*releases_on_leaving=*/true);
    }
  }

 private:
  bool is_held_back(const Bundle& topic) {
    store::Time release = store::Time::max();
    for (const std::int64_t hash : topic.told) {
      const auto told = told_until_.find(hash);
      release = std::min(release, told != told_until_.end() ? told->second : now_);
    }

    const bool is_backfill = events_[topic.events.front()].is_backfill;
    if (release <= now_ || (is_leaving_ && is_backfill)) {
      return false;
    }

    hold_until(release, is_backfill);
    return true;
  }

  void hold_until(store::Time time, bool releases_on_leaving) {
    result_.next_release = std::min(result_.next_release.value_or(time), time);
    result_.releases_on_leaving = result_.releases_on_leaving || releases_on_leaving;
  }

  Bundle all_in_one() const {
    Bundle all{.topics = std::ssize(topics_)};
    for (const Bundle& topic : topics_) {
      all.events.insert(all.events.end(), topic.events.begin(), topic.events.end());
      all.told.insert(all.told.end(), topic.told.begin(), topic.told.end());
    }

    // An alert is named for its first event and lists only some, so a backfill must not bury
    // today's.
    std::ranges::sort(all.events, {}, [&](std::size_t position) {
      return std::pair(events_[position].is_backfill, position);
    });
    return all;
  }

  std::span<const store::EventRecord> events_;
  store::Time now_;
  bool is_leaving_;
  Gathering& result_;

  absl::flat_hash_map<std::int64_t, store::Time> told_until_;
  std::int64_t topics_told_ = 0;
  store::Time last_alert_;
  absl::flat_hash_set<std::string> runs_seen_;

  std::vector<Bundle> topics_;
  absl::flat_hash_map<std::string, std::size_t> positions_of_topics_;
};

}  // namespace

Gathering gather(std::span<const store::EventRecord> events,
                 std::span<const store::AlertRecord> recent, store::Time now, bool is_leaving) {
  std::map<std::pair<store::EventKind, std::string_view>, std::vector<std::size_t>> streams;
  for (std::size_t position = 0; position < events.size(); ++position) {
    streams[{events[position].kind, events[position].audience}].push_back(position);
  }

  Gathering result;
  for (const auto& [stream, positions] : streams) {
    Gatherer gatherer(events, now, is_leaving, result);

    for (const store::AlertRecord& alert : recent) {
      if (alert.kind == stream.first && alert.audience == stream.second &&
          std::chrono::abs(now - alert.raised) < topic_pause) {
        gatherer.remember(alert);
      }
    }
    for (const std::size_t position : positions) {
      gatherer.add(position);
    }
    gatherer.finish();
  }
  return result;
}

std::int64_t hash_of(std::initializer_list<std::string_view> parts) {
  std::uint64_t hash = 0;
  for (const std::string_view part : parts) {
    hash = XXH64(part.data(), part.size(), hash);
  }
  return static_cast<std::int64_t>(hash);
}

}  // namespace pwc::alerts
