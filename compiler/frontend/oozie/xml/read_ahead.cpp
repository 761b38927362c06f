#include "compiler/frontend/oozie/xml/read_ahead.h"

#include <utility>

namespace pwc::frontend::oozie::xml {

ReadAhead::ReadAhead(const source::Files& files, std::vector<source::FileId> wanted) {
  std::erase_if(wanted, [&](source::FileId file) { return files[file].fault.has_value(); });

  for (const source::FileId file : wanted) {
    slots_[file].text = files[file].text;
  }

  if (!wanted.empty()) {
    work_ = std::async(std::launch::async, &ReadAhead::parse_all, this, std::move(wanted));
  }
}

std::optional<Element> ReadAhead::take(source::FileId file) {
  const auto found = slots_.find(file);
  if (found == slots_.end()) {
    return std::nullopt;
  }

  Slot& slot = found->second;
  const std::lock_guard lock(slot.mutex);

  slot.is_taken = true;
  return std::exchange(slot.root, std::nullopt);
}

void ReadAhead::parse_all(const std::vector<source::FileId>& wanted) {
  diagnostics::Diagnostics unheard;

  for (const source::FileId file : wanted) {
    Slot& slot = slots_.at(file);
    const std::lock_guard lock(slot.mutex);

    if (!slot.is_taken) {
      slot.root = parser_.parse(slot.text, file, unheard);
    }
  }
}

}  // namespace pwc::frontend::oozie::xml
