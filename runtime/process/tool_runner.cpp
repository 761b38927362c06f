#include "runtime/process/tool_runner.h"

#include <algorithm>
#include <csignal>
#include <memory>
#include <system_error>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "runtime/support/files.h"

namespace pwc::process {
namespace {

constexpr std::size_t max_calls_of_server = 4;

// Beyond the first number, only a server that has no call under way and is not silent gets one.
constexpr std::size_t max_shared_calls = 16;
constexpr std::size_t max_calls = 48;

// Unlike a pipe, a file in memory never makes either side wait.
support::Descriptor memory_file(std::string_view content) {
  support::Descriptor file(::memfd_create("pwc-run", MFD_CLOEXEC));
  if (!file.is_open() || support::write_all(file.number(), content) != std::error_code()) {
    throw std::system_error(errno, std::generic_category());
  }

  ::lseek(file.number(), 0, SEEK_SET);
  return file;
}

std::string content_of(const support::Descriptor& file) {
  ::lseek(file.number(), 0, SEEK_SET);
  return support::read_rest(file.number());
}

}  // namespace

std::string error_summary(const std::string& errors) {
  constexpr std::size_t max_size = 300;
  std::string gist;

  for (const absl::string_view line : absl::StrSplit(errors, '\n', absl::SkipWhitespace())) {
    if (gist.empty() || !absl::ascii_isspace(line.front())) {
      gist = ": " + std::string(absl::StripAsciiWhitespace(line).substr(0, max_size));
    }
  }
  return gist;
}

CapturedStreams::CapturedStreams(std::string_view input)
    : input_(memory_file(input)), output_(memory_file("")), errors_(memory_file("")) {}

ToolResult CapturedStreams::result(const std::string& program, int status) const {
  ToolResult result{
      .has_started = true, .output = content_of(output_), .errors = content_of(errors_)};
  if (WIFEXITED(status)) {
    result.exit_code = WEXITSTATUS(status);
  }

  result.ending = fmt::format("`{}` {}", program, describe_exit(status));
  result.problem = result.ending + error_summary(result.errors);
  return result;
}

const std::vector<std::string>* find_command(const std::vector<plan::NamedCommand>& commands,
                                             std::string_view name) {
  const auto found = std::ranges::find(commands, name, &plan::NamedCommand::name);
  return found == commands.end() ? nullptr : &found->words;
}

std::vector<std::string> program_words(const plan::Plan& plan, std::string_view name) {
  const std::vector<std::string>* words = find_command(plan.programs, name);
  return words != nullptr ? *words : std::vector{std::string(name)};
}

struct ToolRunner::RunningCall {
  Call call;
  Server& server;
  std::uint64_t earlier_answers = 0;
  std::uint64_t turn = 0;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

  std::optional<CapturedStreams> captured;
  pid_t child = 0;
  EventLoop::Timer deadline;
  bool is_finished = false;

  const std::string& program() const { return call.command.words.front(); }

  ToolResult result(int status) const {
    return captured ? captured->result(program(), status) : ToolResult();
  }
};

void ToolRunner::run(Call call) {
  Server& server = servers_[call.server];
  server.queue.push_back(std::move(call));

  if (has_room_for(server)) {
    launch(server);
  } else if (server.running == 0 && !is_making_room_) {
    make_room();
  }
}

bool ToolRunner::has_room_for(const Server& server) const {
  if (server.running >= (server.is_silent ? 1 : max_calls_of_server)) {
    return false;
  }
  return running_.size() <
         (server.running == 0 && !server.is_silent ? max_calls : max_shared_calls);
}

// The servers take turns.
void ToolRunner::launch_waiting() {
  while (true) {
    Server* next = nullptr;
    for (auto& [name, server] : servers_) {
      if (!server.queue.empty() && has_room_for(server) &&
          (next == nullptr || server.last_turn < next->last_turn)) {
        next = &server;
      }
    }

    if (next == nullptr) {
      return;
    }
    launch(*next);
  }
}

void ToolRunner::launch(Server& server) {
  const auto running = std::make_shared<RunningCall>(
      RunningCall{std::move(server.queue.front()), server, server.answers, ++turns_});
  server.queue.pop_front();
  server.last_turn = running->turn;
  ++server.running;
  running_.emplace(running->turn, running);

  try {
    const CapturedStreams& captured = running->captured.emplace(running->call.input);
    running->child = spawn(running->call.command, captured.streams());
  } catch (const std::system_error& error) {
    const std::string problem =
        fmt::format("cannot start `{}`: {}", running->program(), error.what());
    const ToolResult result{.lacks_program = !is_host_trouble(error.code()), .problem = problem};

    loop_.after({}, [this, running, result] { finish(*running, result); });
    return;
  }

  // The tool's exit is not waited for then, since a process that is stuck in the kernel never ends.
  running->deadline = loop_.after(time_limit_, [this, running] {
    ::kill(-running->child, SIGKILL);
    time_out(*running);
  });

  loop_.on_exit(running->child, [this, running](int status) {
    if (!running->is_finished) {
      running->server.patience = first_patience;
      running->server.is_silent = false;
      ++running->server.answers;
      finish(*running, running->result(status));
    }
  });
}

// This calls itself again for as long as a server is shut out.
void ToolRunner::make_room() {
  constexpr std::chrono::milliseconds interval(200);

  const auto is_shut_out = [](const auto& entry) {
    return !entry.second.queue.empty() && entry.second.running == 0 && !entry.second.is_silent;
  };
  const auto may_give_way = [](const auto& entry) {
    return entry.second->call.gives_up_with_server && entry.second->child != 0;
  };

  for (auto& entry : servers_) {
    const auto oldest = std::ranges::find_if(running_, may_give_way);
    if (!is_shut_out(entry) || oldest == running_.end()) {
      continue;
    }

    const std::shared_ptr<RunningCall> slow = oldest->second;
    const auto age = std::chrono::steady_clock::now() - slow->start;
    if (age >= entry.second.patience) {
      ::kill(-slow->child, SIGKILL);
      release(*slow);
      slow->server.patience = std::max(slow->server.patience, 2 * age);
      slow->server.queue.push_front(std::move(slow->call));
      launch(entry.second);
    }
  }

  is_making_room_ = std::ranges::any_of(servers_, is_shut_out);
  if (is_making_room_) {
    loop_.after(interval, [this] { make_room(); });
  }
}

void ToolRunner::release(RunningCall& running) {
  running.is_finished = true;
  --running.server.running;
  loop_.cancel(running.deadline);
  running_.erase(running.turn);
}

void ToolRunner::finish(RunningCall& running, const ToolResult& result) {
  release(running);
  launch_waiting();

  if (!is_making_room_) {
    make_room();
  }
  running.call.on_result(result);
}

void ToolRunner::time_out(RunningCall& running) {
  Server& server = running.server;
  server.is_silent = server.answers == running.earlier_answers;

  // Each of these would take as long again to fail.
  std::vector<Call> abandoned;
  for (Call& call : std::exchange(server.queue, {})) {
    if (server.is_silent && call.gives_up_with_server) {
      abandoned.push_back(std::move(call));
    } else {
      server.queue.push_back(std::move(call));
    }
  }

  ToolResult result = running.result(W_EXITCODE(0, SIGKILL));
  result.ending = fmt::format("`{}` did not answer in time", running.program());
  result.problem = result.ending + error_summary(result.errors);
  finish(running, result);

  for (const Call& call : abandoned) {
    call.on_result({.problem = result.problem});
  }
}

}  // namespace pwc::process
