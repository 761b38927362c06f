#include "runtime/console/load/turns.h"

#include "runtime/console/http/message.h"

namespace pwc::console::load {

Turns::Turn::Turn(Turns& turns, const std::string& caller) : turns_(turns) {
  std::unique_lock lock(turns.mutex_);

  const auto waiter = turns.line_.insert(turns.line_.end(), caller);
  const bool has_turn = turns.changed_.wait_for(lock, turns.limits_.patience,
                                                [&] { return turns.next_in_line() == &*waiter; });
  turns.line_.erase(waiter);
  turns.changed_.notify_all();

  if (!has_turn) {
    throw http::too_busy();
  }
  place_ = turns.holders_.insert(caller);
}

Turns::Turn::~Turn() {
  const std::lock_guard lock(turns_.mutex_);
  turns_.holders_.erase(place_);
  turns_.changed_.notify_all();
}

const std::string* Turns::next_in_line() const {
  if (holders_.size() >= limits_.in_all) {
    return nullptr;
  }

  const std::string* next = nullptr;
  std::size_t fewest = limits_.for_each_caller;

  for (const std::string& caller : line_) {
    if (const std::size_t held = holders_.count(caller); held < fewest) {
      next = &caller;
      fewest = held;
    }
  }
  return next;
}

}  // namespace pwc::console::load
