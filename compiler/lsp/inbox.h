// The server's thread waits here for the two things that other threads bring: a client's messages,
// and the end of a compilation.

#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "compiler/lsp/protocol.h"

namespace pwc::lsp {

class Inbox {
 public:
  void add(Message message);
  void add_end_of_compilation();

  bool has_message() const;

  // The result is the next message, or nothing for the end of a compilation, which comes first.
  std::optional<Message> take();

  // This takes the end of a compilation. The result is false if the client cancels the request
  // before that.
  bool await_compilation(const Json& request_id);

  void drop_end_of_compilation();

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Message> messages_;
  bool has_compilation_ended_ = false;
};

}  // namespace pwc::lsp
