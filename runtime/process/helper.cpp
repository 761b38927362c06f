#include "runtime/process/helper.h"

#include <algorithm>
#include <csignal>
#include <memory>
#include <system_error>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "runtime/process/job_files.h"

namespace pwc::process {
namespace {

constexpr std::size_t max_running_helpers = 4;

// Unlike a pipe, a file in memory never makes either side wait.
Descriptor memory_file(std::string_view content) {
  Descriptor file(::memfd_create("pwc-run", MFD_CLOEXEC));
  if (!file.is_open() || !write_all(file.number(), content)) {
    throw std::system_error(errno, std::generic_category());
  }

  ::lseek(file.number(), 0, SEEK_SET);
  return file;
}

std::string content_of(const Descriptor& file) {
  ::lseek(file.number(), 0, SEEK_SET);
  return read_rest(file.number());
}

// The last line that is not a frame of a stack trace.
std::string gist_of(const std::string& errors) {
  constexpr std::size_t max_size = 300;
  std::string gist;

  for (const absl::string_view line : absl::StrSplit(errors, '\n', absl::SkipWhitespace())) {
    if (gist.empty() || !absl::ascii_isspace(line.front())) {
      gist = ": " + std::string(absl::StripAsciiWhitespace(line).substr(0, max_size));
    }
  }
  return gist;
}

struct RunningHelper {
  Helpers::Call call;
  std::optional<Conversation> conversation;
  bool is_overdue = false;

  HelperResult result(int status) const {
    HelperResult result =
        conversation ? conversation->result(call.words.front(), status) : HelperResult();
    if (is_overdue) {
      result.problem =
          fmt::format("`{}` did not answer in time{}", call.words.front(), gist_of(result.errors));
    }
    return result;
  }
};

}  // namespace

Conversation::Conversation(std::string_view input)
    : input_(memory_file(input)), output_(memory_file("")), errors_(memory_file("")) {}

HelperResult Conversation::result(const std::string& program, int status) const {
  HelperResult result{
      .has_started = true, .output = content_of(output_), .errors = content_of(errors_)};
  if (WIFEXITED(status)) {
    result.exit_code = WEXITSTATUS(status);
  }

  result.problem = fmt::format("`{}` {}{}", program, describe_exit(status), gist_of(result.errors));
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

void Helpers::run(Call call) {
  if (running_ == max_running_helpers) {
    queue_.push_back(std::move(call));
  } else {
    ++running_;
    launch(std::move(call));
  }
}

void Helpers::launch(Call call) {
  const auto helper = std::make_shared<RunningHelper>(RunningHelper{std::move(call)});
  pid_t child = 0;

  try {
    child = spawn({helper->call.words}, helper->conversation.emplace(helper->call.input).streams());
  } catch (const std::system_error& error) {
    const std::string problem =
        fmt::format("cannot start `{}`: {}", helper->call.words.front(), error.what());
    loop_.after({}, [this, helper, problem] { finish(helper->call, {.problem = problem}); });
    return;
  }

  const EventLoop::Timer deadline = loop_.after(time_limit_, [helper, child] {
    helper->is_overdue = true;
    ::kill(-child, SIGKILL);
  });

  loop_.on_exit(child, [this, helper, deadline](int status) {
    loop_.cancel(deadline);
    finish(helper->call, helper->result(status));
  });
}

void Helpers::finish(const Call& call, const HelperResult& result) {
  if (queue_.empty()) {
    --running_;
  } else {
    Call next = std::move(queue_.front());
    queue_.pop_front();
    launch(std::move(next));
  }
  call.on_result(result);
}

}  // namespace pwc::process
