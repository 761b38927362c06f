#include "runtime/console/load/shared_answers.h"

#include <algorithm>
#include <exception>

namespace pwc::console::load {
namespace {

// A question counts as polled, and its answer is kept, for so long after it was last asked.
constexpr Seconds polled_for{20};
constexpr Seconds kept_for{120};

Seconds steady_time() {
  return std::chrono::steady_clock::now().time_since_epoch();
}

// A browser adds `no-cache` to whatever a script keeps out of its cache, polls included.
Demand demand_of(const http::Request& request) {
  if (request.headers.contains("if-none-match")) {
    return Demand::Poll;
  }

  const std::string_view control = request.header("cache-control");
  const bool refuses_kept = control.find("no-cache") != std::string_view::npos ||
                            control.find("max-age=0") != std::string_view::npos;
  return refuses_kept ? Demand::Fresh : Demand::Recent;
}

}  // namespace

http::Response SharedAnswers::answer(const http::Request& request,
                                     const std::function<Computed()>& compute) {
  const Answer answer =
      find_or_compute(request.path + "?" + request.query, demand_of(request), compute);

  http::Response response = answer.response->for_request(request);
  response.headers["age"] =
      std::to_string(static_cast<long>((steady_time() - answer.begun).count()));
  return response;
}

void SharedAnswers::outdate_all() {
  const std::lock_guard lock(mutex_);
  outdated_ = steady_time();
}

SharedAnswers::Answer SharedAnswers::find_or_compute(const std::string& target, Demand demand,
                                                     const std::function<Computed()>& compute) {
  std::unique_lock lock(mutex_);
  const Seconds arrived = steady_time();

  // The question may be forgotten while this waits, so it is looked up each time.
  while (true) {
    Question& question = questions_[target];
    question.asked = steady_time();
    question.polled = demand == Demand::Poll ? question.asked : question.polled;

    if (will_do(question, demand, arrived)) {
      return question.answer;
    }
    if (!std::exchange(question.is_being_answered, true)) {
      break;
    }
    answered_.wait(lock);
  }

  Answer answer{.begun = steady_time()};
  std::exception_ptr failure;

  lock.unlock();
  try {
    Computed computed = compute();
    answer.cost = computed.cost;
    answer.response = std::make_shared<http::PreparedResponse>(std::move(computed.response));
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  lock.lock();

  Question& question = questions_[target];
  question.is_being_answered = false;
  question.answer = failure ? question.answer : answer;

  policy_.charge(demand, answer.cost, steady_time());
  forget_some();
  answered_.notify_all();

  if (failure) {
    std::rethrow_exception(failure);
  }
  return answer;
}

bool SharedAnswers::will_do(const Question& question, Demand demand, Seconds arrived) const {
  const Answer& kept = question.answer;
  if (kept.response && kept.begun > arrived) {
    return true;
  }
  if (!kept.response || kept.begun <= outdated_) {
    return false;
  }

  const Seconds now = steady_time();
  const auto is_polled = [now](const auto& entry) {
    return entry.second.polled && now - *entry.second.polled < polled_for;
  };

  // An error may be over at any moment, so not even a poll gets an old one.
  if (demand != Demand::Poll || !kept.response->is_success()) {
    return policy_.is_enough(std::min(demand, Demand::Recent), {now - kept.begun, kept.cost}, 0,
                             now);
  }
  return question.is_being_answered ||
         policy_.is_enough(demand, {now - kept.begun, kept.cost},
                           static_cast<std::size_t>(std::ranges::count_if(questions_, is_polled)),
                           now);
}

void SharedAnswers::forget_some() {
  while (true) {
    std::size_t bytes = 0;
    auto oldest = questions_.end();

    for (auto entry = questions_.begin(); entry != questions_.end(); ++entry) {
      const Question& question = entry->second;
      bytes += entry->first.size();
      bytes += question.answer.response ? question.answer.response->bytes() : 0;

      if (!question.is_being_answered &&
          (oldest == questions_.end() || question.asked < oldest->second.asked)) {
        oldest = entry;
      }
    }

    const bool is_full = bytes > max_bytes || questions_.size() > max_questions;
    if (oldest == questions_.end() ||
        (!is_full && steady_time() - oldest->second.asked < kept_for)) {
      return;
    }
    questions_.erase(oldest);
  }
}

}  // namespace pwc::console::load
