#include "runtime/scheduler/input_watcher.h"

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

std::optional<ProbeResult> InputWatcher::look(ProbeId probe_id, const std::string& path,
                                              const Freshness& since, NodeId asker) {
  Entry& entry = entries_[std::pair(probe_id, path)];
  entry.wanted = std::max(entry.wanted, since.began);

  if (entry.answered >= since.round || (since.is_lenient && since.began < entry.next_look)) {
    return entry.probe_result;
  }

  if (!entry.asked) {
    entry.asked = round_;
    questions_[probe_id].push_back(path);
  }
  entry.askers.push_back(asker);
  ++answers_owed_[asker];
  return std::nullopt;
}

bool InputWatcher::was_missing(ProbeId probe_id, const std::string& path) const {
  const auto entry = entries_.find(std::pair(probe_id, path));
  return entry != entries_.end() && entry->second.answered >= 0 &&
         entry->second.probe_result.kind == ProbeResult::Kind::Missing;
}

void InputWatcher::ask() {
  for (auto& [probe_id, paths] : std::exchange(questions_, {})) {
    probe_.look(probe_id, std::move(paths));
  }
}

std::vector<NodeId> InputWatcher::saw(ProbeId probe_id, const std::string& path,
                                      ProbeResult probe_result, Time now) {
  Entry& entry = entries_[std::pair(probe_id, path)];
  entry.probe_result = std::move(probe_result);
  entry.answered = std::exchange(entry.asked, std::nullopt).value_or(-1);

  if (!entry.probe_result.is_costly) {
    entry.next_look = Time::min();
  } else if (entry.probe_result.kind == ProbeResult::Kind::Present) {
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

void InputWatcher::forget(Time before) {
  absl::erase_if(entries_, [&](const auto& entry) {
    return !entry.second.asked && entry.second.wanted < before;
  });
}

}  // namespace pwc::scheduler
