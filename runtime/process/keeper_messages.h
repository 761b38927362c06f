// The runtime and its keepers exchange these messages. Both are one program, so the bytes need no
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

// An order gives a keeper a command to run.
struct Order {
  Command command;

  // Output that this leaves out goes to `log`.
  Streams streams;
  std::filesystem::path log;

  // Another runtime finds the keeper by this log.
  std::filesystem::path attempt_log;

  // A log that has been removed is made again with this mode.
  mode_t log_mode = 0;

  Redactor::Marks secret_marks;
};

// A report says how a command ended. It is small enough for a pipe to take it in one piece.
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

  // The text says why the command was not started, and ends at a NUL byte.
  std::array<char, 400> problem{};

  bool has_left_processes = false;

  // The first loss is the log's, and the second is that of the order's streams.
  LostOutput log_loss;
  LostOutput stream_loss;
};

// The result is whether the socket took the order.
bool send_order(int socket, const Order& order);

// There is no order once the socket is closed. `files` comes to own the order's streams.
std::optional<Order> receive_order(int socket, std::vector<support::Descriptor>& files);

}  // namespace pwc::process
