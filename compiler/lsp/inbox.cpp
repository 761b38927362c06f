#include "compiler/lsp/inbox.h"

#include <algorithm>
#include <utility>

namespace pwc::lsp {

void Inbox::add(Message message) {
  const std::lock_guard lock(mutex_);
  messages_.push_back(std::move(message));
  changed_.notify_one();
}

void Inbox::add_end_of_compilation() {
  const std::lock_guard lock(mutex_);
  has_compilation_ended_ = true;
  changed_.notify_one();
}

bool Inbox::has_message() const {
  const std::lock_guard lock(mutex_);
  return !messages_.empty();
}

std::optional<Message> Inbox::take() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return has_compilation_ended_ || !messages_.empty(); });
  if (std::exchange(has_compilation_ended_, false)) {
    return std::nullopt;
  }

  Message message = std::move(messages_.front());
  messages_.pop_front();
  return message;
}

bool Inbox::await_compilation(const Json& request_id) {
  const auto cancels = [&](const Message& message) {
    return message.is_notification("$/cancelRequest") &&
           member(message.params, {"id"}) == request_id;
  };

  std::unique_lock lock(mutex_);
  changed_.wait(lock,
                [&] { return has_compilation_ended_ || std::ranges::any_of(messages_, cancels); });
  return std::exchange(has_compilation_ended_, false);
}

void Inbox::drop_end_of_compilation() {
  const std::lock_guard lock(mutex_);
  has_compilation_ended_ = false;
}

}  // namespace pwc::lsp
