#include "runtime/scheduler/lookout.h"

#include <algorithm>
#include <utility>

namespace pwc::scheduler {
namespace {

// The pause between two costly looks at a path doubles, from the first to the last of these.
constexpr Duration shortest_pause = std::chrono::seconds(2);
constexpr Duration longest_pause = std::chrono::seconds(64);

// A pause ends on a multiple of its length. So paths fall due together, and can share a call of
// their client, whenever their waits began.
Time end_of_pause(Time now, Duration pause) {
  return now + pause - now.time_since_epoch() % pause;
}

}  // namespace

std::optional<Sighting> Lookout::look(Site site, const std::string& path, const Freshness& since,
                                      NodeId asker) {
  Entry& entry = entries_[std::pair(site, path)];
  entry.wanted = std::max(entry.wanted, since.began);

  if (entry.answered >= since.round || (since.is_lenient && since.began < entry.next_look)) {
    return entry.sighting;
  }

  if (!entry.asked) {
    entry.asked = round_;
    questions_[site].push_back(path);
  }
  entry.askers.push_back(asker);
  ++answers_owed_[asker];
  return std::nullopt;
}

bool Lookout::was_missing(Site site, const std::string& path) const {
  const auto entry = entries_.find(std::pair(site, path));
  return entry != entries_.end() && entry->second.answered >= 0 &&
         entry->second.sighting.kind == Sighting::Kind::Missing;
}

void Lookout::ask() {
  for (auto& [site, paths] : std::exchange(questions_, {})) {
    probe_.look(site, std::move(paths));
  }
}

std::vector<NodeId> Lookout::saw(Site site, const std::string& path, Sighting sighting, Time now) {
  Entry& entry = entries_[std::pair(site, path)];
  entry.sighting = std::move(sighting);
  entry.answered = std::exchange(entry.asked, std::nullopt).value_or(-1);

  if (!entry.sighting.is_costly) {
    entry.next_look = Time::min();
  } else if (entry.sighting.kind == Sighting::Kind::Present) {
    entry.pause = {};
    entry.next_look = Time::max();
  } else {
    entry.pause = std::clamp(2 * entry.pause, shortest_pause, longest_pause);
    entry.next_look = end_of_pause(now, entry.pause);
  }

  std::vector<NodeId> answered;
  for (const NodeId asker : std::exchange(entry.askers, {})) {
    if (--answers_owed_[asker] == 0) {
      answers_owed_.erase(asker);
      answered.push_back(asker);
    }
  }
  return answered;
}

void Lookout::forget(Time before) {
  absl::erase_if(entries_, [&](const auto& entry) {
    return !entry.second.asked && entry.second.wanted < before;
  });
}

}  // namespace pwc::scheduler
