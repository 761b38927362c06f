#include "runtime/scheduler/lookout.h"

#include <utility>

namespace pwc::scheduler {

std::optional<Sighting> Lookout::look(const std::string& path, Round since, NodeId asker) {
  Entry& entry = entries_[path];
  if (entry.answered >= since) {
    return entry.sighting;
  }

  if (!entry.asked) {
    entry.asked = round_;
    questions_.push_back(path);
  }
  entry.askers.push_back(asker);
  ++answers_owed_[asker];
  return std::nullopt;
}

std::vector<std::string> Lookout::take_questions() {
  return std::exchange(questions_, {});
}

std::vector<NodeId> Lookout::saw(const std::string& path, Sighting sighting) {
  Entry& entry = entries_[path];
  entry.sighting = std::move(sighting);
  entry.answered = std::exchange(entry.asked, std::nullopt).value_or(-1);

  std::vector<NodeId> answered;
  for (const NodeId asker : std::exchange(entry.askers, {})) {
    if (--answers_owed_[asker] == 0) {
      answers_owed_.erase(asker);
      answered.push_back(asker);
    }
  }
  return answered;
}

void Lookout::forget() {
  absl::erase_if(entries_, [](const auto& entry) { return !entry.second.asked; });
}

}  // namespace pwc::scheduler
