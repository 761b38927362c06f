// Identical GETs share one computation, and the last answer to each is kept for polls.

#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "runtime/console/http/prepared_response.h"
#include "runtime/console/load/sharing_policy.h"

namespace pwc::console::load {

// Any thread may call this.
class SharedAnswers {
 public:
  static constexpr std::size_t max_questions = 1024;
  static constexpr std::size_t max_bytes = 64 << 20;

  // The response may be an error, which is shared like any other. What is thrown is not.
  struct Computed {
    http::Response response;
    Seconds cost;
  };

  // The response's `Age` counts from the beginning of its computation.
  http::Response answer(const http::Request& request, const std::function<Computed()>& compute);

  // No answer that has been begun by now is given to a later request.
  void outdate_all();

 private:
  struct Answer {
    std::shared_ptr<const http::PreparedResponse> response;
    Seconds begun{};
    Seconds cost{};
  };

  struct Question {
    Answer answer;
    Seconds asked{};
    std::optional<Seconds> polled;
    bool is_being_answered = false;
  };

  Answer find_or_compute(const std::string& target, Demand demand,
                         const std::function<Computed()>& compute);
  bool will_do(const Question& question, Demand demand, Seconds arrived) const;
  void forget_some();

  std::mutex mutex_;
  std::condition_variable answered_;
  std::map<std::string, Question> questions_;
  SharingPolicy policy_;
  Seconds outdated_{};
};

}  // namespace pwc::console::load
