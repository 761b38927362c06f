// A tool is an outside program that the runtime itself calls: a file system's client, sendmail,
// curl.

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"
#include "runtime/process/event_loop.h"
#include "runtime/process/spawn.h"
#include "runtime/support/descriptor.h"

namespace pwc::process {

// The result is null when the list has no command of that name.
const std::vector<std::string>* find_command(const std::vector<plan::NamedCommand>& commands,
                                             std::string_view name);

// The words are those that the project gives for a program, or else just its name.
std::vector<std::string> program_words(const plan::Plan& plan, std::string_view name);

struct ToolResult {
  bool has_started = false;

  // This is set when it is the program's fault that it has not started, and not the host's.
  bool lacks_program = false;

  // There is no code when the tool did not exit by itself.
  std::optional<int> exit_code;

  std::string output;
  std::string errors;

  // For a tool that has failed, `ending` says how it ended, and `problem` adds the gist of its
  // errors.
  std::string ending;
  std::string problem;
};

// The summary is a colon and the last line that is not a frame of a stack trace. It is empty if
// there is no such line.
std::string error_summary(const std::string& errors);

// These are the streams of one call of a tool.
class CapturedStreams {
 public:
  // A failure is thrown as a std::system_error.
  explicit CapturedStreams(std::string_view input);

  Streams streams() const { return {input_.number(), output_.number(), errors_.number()}; }

  // `status` is from `wait`.
  ToolResult result(const std::string& program, int status) const;

 private:
  support::Descriptor input_;
  support::Descriptor output_;
  support::Descriptor errors_;
};

// A few tools run at a time for each server, and each for a limited time. Some room is kept for
// the servers that have no call under way, so those that hang do not hold up the others. When even
// that room is taken, a look that is slow gives way, and is made again later.
class ToolRunner {
 public:
  struct Call {
    std::string server;
    Command command;
    std::string input;
    std::function<void(const ToolResult&)> on_result;

    // If this is set, the call fails untried when its server has let another run out of time. Such
    // a call may also be cut short and repeated.
    bool gives_up_with_server = false;
  };

  ToolRunner(EventLoop& loop, std::chrono::milliseconds time_limit)
      : loop_(loop), time_limit_(time_limit) {}

  void run(Call call);

  std::size_t running() const { return running_.size(); }

 private:
  static constexpr std::chrono::seconds first_patience{2};

  struct Server {
    std::deque<Call> queue;
    std::size_t running = 0;

    // These are the turn of the server's latest call, and the count of the calls that it has
    // answered.
    std::uint64_t last_turn = 0;
    std::uint64_t answers = 0;

    // A silent server has answered nothing for as long as a call may take.
    bool is_silent = false;

    // A call must be this old to give way to this server. The patience grows whenever the server's
    // own call gives way, so those that hang come to wait their turn.
    std::chrono::steady_clock::duration patience = first_patience;
  };

  struct RunningCall;

  bool has_room_for(const Server& server) const;
  void launch_waiting();
  void launch(Server& server);
  void make_room();
  void release(RunningCall& running);
  void finish(RunningCall& running, const ToolResult& result);
  void time_out(RunningCall& running);

  EventLoop& loop_;
  std::chrono::milliseconds time_limit_;
  std::map<std::string, Server> servers_;
  std::uint64_t turns_ = 0;

  // The key is the call's turn, so the oldest is the first.
  std::map<std::uint64_t, std::shared_ptr<RunningCall>> running_;
  bool is_making_room_ = false;
};

}  // namespace pwc::process
