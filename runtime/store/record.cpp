#include "runtime/store/record.h"

#include <algorithm>

namespace pwc::store {

std::optional<State> parse_state(std::string_view name) {
  const auto* found = std::ranges::find(state_names, name);
  if (found == state_names.end()) {
    return std::nullopt;
  }
  return static_cast<State>(found - state_names.begin());
}

Progress restarted(const Progress& progress, Entry entry) {
  return {.is_requested = true,
          .attempt = progress.attempt,
          .host = progress.host,
          .folder = progress.folder,
          .priority = progress.priority,
          .entered = entry.time,
          .gives_way = entry.gives_way};
}

}  // namespace pwc::store
