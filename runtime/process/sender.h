// The sender is the one way out for hooks' notifications and for alerts: `sendmail`, `curl`, or a
// command of the project's. Jobs go on meanwhile.

#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "runtime/process/mail.h"
#include "runtime/process/redactor.h"
#include "runtime/process/tool_runner.h"

namespace pwc::process {

class Sender {
 public:
  // It is called from the loop's `wait`. The problem is empty if the message has gone, and holds no
  // secret that `reveal` has given out.
  using OnEnd = std::function<void(const std::string& problem)>;

  Sender(EventLoop& loop, std::chrono::milliseconds time_limit)
      : loop_(loop), tools_(loop, time_limit) {}

  // The text depends on no date. It throws el::CallError if this host lacks one of its secrets.
  std::string reveal(const plan::Plan& plan, plan::TextId text);

  void mail(const plan::Plan& plan, const Mail& mail, OnEnd on_end);

  // After a failure that may pass, the post is repeated so many times.
  void post(const plan::Plan& plan, const std::string& url, const std::string& json, int retries,
            OnEnd on_end);

  void pipe(std::vector<std::string> words, std::string input, OnEnd on_end);

  // Nothing is sent, and the problem is reported as any other is.
  void refuse(std::string problem, OnEnd on_end);

  bool is_busy() const { return tools_.running() > 0 || refusals_ > 0; }

 private:
  std::string problem_of(const ToolResult& result) const;

  EventLoop& loop_;
  ToolRunner tools_;
  Redactor redactor_;
  int refusals_ = 0;
};

}  // namespace pwc::process
