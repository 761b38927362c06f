// Outside programs that the runtime itself calls: clients of file systems, sendmail, curl.

#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"
#include "runtime/process/event_loop.h"
#include "runtime/process/spawn.h"

namespace pwc::process {

// Null when the list has none of that name.
const std::vector<std::string>* find_command(const std::vector<plan::NamedCommand>& commands,
                                             std::string_view name);

// What the project has stand for a program, or else its name.
std::vector<std::string> program_words(const plan::Plan& plan, std::string_view name);

struct HelperResult {
  bool has_started = false;

  // Nothing when it did not exit by itself.
  std::optional<int> exit_code;

  std::string output;
  std::string errors;

  // For when it has failed: how it ended, with the gist of its errors.
  std::string problem;
};

// The streams of one call of a helper.
class Conversation {
 public:
  // Throws std::system_error.
  explicit Conversation(std::string_view input);

  Streams streams() const { return {input_.number(), output_.number(), errors_.number()}; }

  // `status` is from `wait`.
  HelperResult result(const std::string& program, int status) const;

 private:
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
};

// Runs a few helpers at a time, each for a limited time.
class Helpers {
 public:
  struct Call {
    std::vector<std::string> words;
    std::string input;
    std::function<void(const HelperResult&)> on_result;
  };

  Helpers(EventLoop& loop, std::chrono::seconds time_limit)
      : loop_(loop), time_limit_(time_limit) {}

  void run(Call call);

  bool is_busy() const { return running_ > 0; }

 private:
  void launch(Call call);
  void finish(const Call& call, const HelperResult& result);

  EventLoop& loop_;
  std::chrono::seconds time_limit_;
  std::size_t running_ = 0;
  std::deque<Call> queue_;
};

}  // namespace pwc::process
