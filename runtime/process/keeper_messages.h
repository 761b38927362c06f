// What the runtime and its keepers tell each other. Both are one program, so the bytes need no
// format that lasts.

#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/process/log_writer.h"
#include "runtime/process/spawn.h"
#include "runtime/support/descriptor.h"

namespace pwc::process {

// A command for a keeper to run.
struct Order {
  Command command;

  // Output that this leaves out goes to `log`.
  Streams streams;
  std::filesystem::path log;

  // By this, another runtime finds the keeper.
  std::filesystem::path attempt_log;

  // For a log that has been removed, and is made again.
  mode_t log_mode = 0;

  Redactor::Marks secret_marks;
};

// How a command ended. It is small enough for a pipe to take it in one piece.
struct Report {
  enum class Kind : std::uint8_t {
    Exited,       // `status` is from `wait`
    BadCommand,   // it cannot be started, and `status` is the error number
    HostTrouble,  // the same, but any other command would meet that too
    KeeperDied    // `status` is the keeper's, and the command may still be running
  };

  pid_t keeper = 0;
  Kind kind = Kind::Exited;
  int status = 0;

  // Why it was not started. A NUL byte ends the text.
  std::array<char, 400> problem{};

  bool has_left_processes = false;

  // Of the log, and of the order's streams.
  LostOutput log_loss;
  LostOutput stream_loss;
};

// Gives whether the socket took it.
bool send_order(int socket, const Order& order);

// Gives nothing once the socket is closed. `files` comes to own the order's streams.
std::optional<Order> receive_order(int socket, std::vector<support::Descriptor>& files);

}  // namespace pwc::process
