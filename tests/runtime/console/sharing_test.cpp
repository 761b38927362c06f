#include <atomic>
#include <future>
#include <vector>

#include <gtest/gtest.h>

#include "runtime/console/access/sign_in_code.h"
#include "runtime/console/load/shared_answers.h"
#include "runtime/console/load/turns.h"

namespace pwc::console::load {
namespace {

using namespace std::chrono_literals;

// Each question is asked every two seconds by so many pages, for ten minutes of a virtual clock.
struct Simulated {
  Seconds cost;
  int pages = 1;

  Seconds answered{};
  Seconds oldest{};
};

double share_used(std::vector<Simulated>& questions, Demand demand) {
  constexpr int seconds = 600;
  SharingPolicy policy;
  Seconds used{};

  for (int second = 0; second < seconds; second += 2) {
    for (Simulated& question : questions) {
      for (int page = 0; page < question.pages; ++page) {
        const Seconds now(second + 2.0 * page / question.pages);
        const SharingPolicy::Kept kept{now - question.answered, question.cost};

        if (policy.is_enough(demand, kept, questions.size(), now)) {
          question.oldest = std::max(question.oldest, kept.age);
        } else {
          policy.charge(demand, question.cost, now);
          question.answered = now;
          used += question.cost;
        }
      }
    }
  }
  return used.count() / seconds;
}

TEST(SharingPolicy, AFewCheapPollsAreAlwaysFresh) {
  std::vector<Simulated> questions(3, {.cost = 30ms});
  share_used(questions, Demand::Poll);

  EXPECT_EQ(questions.back().oldest, 0s);
}

TEST(SharingPolicy, ManyPollsKeepToTheShareAndNoneStarves) {
  std::vector<Simulated> questions(9, {.cost = 200ms, .pages = 5});
  questions.push_back({.cost = 5ms});

  EXPECT_LT(share_used(questions, Demand::Poll), SharingPolicy::share_of_processor * 1.2);
  EXPECT_EQ(questions.back().oldest, 0s);
  for (const Simulated& question : questions) {
    EXPECT_LT(question.oldest, 35s);
  }
}

TEST(SharingPolicy, ManyScriptsShareAnswersThatAreNeverOld) {
  std::vector<Simulated> questions{{.cost = 200ms, .pages = 50}};

  EXPECT_LT(share_used(questions, Demand::Recent), 0.12);
  EXPECT_LT(questions.front().oldest, SharingPolicy::max_recent_age);
}

// Each computation gives its own number, and is so costly that it spends every budget.
class Sharing : public testing::Test {
 protected:
  std::string ask(const http::Headers& headers, const std::string& query = "") {
    const http::Request request{.path = "/runs", .query = query, .headers = headers};

    return answers
        .answer(
            request,
            [&] {
              return SharedAnswers::Computed{{.body = std::to_string(++computed) + padding}, 1h};
            })
        .body.substr(0, 1);
  }

  const http::Headers poll{{"if-none-match", "\"other\""}, {"cache-control", "no-cache"}};
  const http::Headers fresh{{"cache-control", "no-cache"}};

  SharedAnswers answers;
  std::atomic<int> computed = 0;
  std::string padding;
};

TEST_F(Sharing, PollsGetWhatIsKeptUntilThereIsANewerAnswerOrAChange) {
  EXPECT_EQ(ask(poll), "1");
  EXPECT_EQ(ask(poll), "1");
  EXPECT_EQ(ask(poll, "limit=1"), "2");

  EXPECT_EQ(ask(fresh), "3");
  EXPECT_EQ(ask(poll), "3");
  EXPECT_EQ(ask({}), "4");

  answers.outdate_all();
  EXPECT_EQ(ask(poll), "5");
}

TEST_F(Sharing, AnAnswerThatWasBegunBeforeAChangeIsNotKept) {
  answers.answer({.path = "/runs", .headers = poll}, [&] {
    answers.outdate_all();
    return SharedAnswers::Computed{{.body = "old"}, 1h};
  });

  EXPECT_EQ(ask(poll), "1");
}

TEST_F(Sharing, PollsThatComeAtOnceShareOneComputation) {
  std::vector<std::future<std::string>> pages(20);
  for (std::future<std::string>& page : pages) {
    page = std::async(std::launch::async, [&] { return ask(poll); });
  }

  for (std::future<std::string>& page : pages) {
    EXPECT_EQ(page.get(), "1");
  }
}

TEST_F(Sharing, WhatIsThrownIsNotKept) {
  const auto fail = []() -> SharedAnswers::Computed { throw http::Error(503, "busy", "busy"); };

  EXPECT_THROW(answers.answer({.path = "/runs"}, fail), http::Error);
  EXPECT_EQ(ask(poll), "1");
}

TEST_F(Sharing, TheLeastLatelyAskedIsForgottenWhenMemoryIsFull) {
  padding.assign(SharedAnswers::max_bytes * 2 / 5, ' ');
  for (const char* query : {"a", "b", "a", "c"}) {
    ask(poll, query);
  }

  EXPECT_EQ(ask(poll, "a"), "1");
  EXPECT_EQ(ask(poll, "b"), "4");
}

TEST(Turns, OneCallerCannotTakeThemAll) {
  Turns turns({.in_all = 3, .for_each_caller = 2, .patience = 0s});
  const Turns::Turn first(turns, "alice");
  {
    const Turns::Turn second(turns, "alice");
    EXPECT_THROW(Turns::Turn(turns, "alice"), http::Error);

    const Turns::Turn third(turns, "bob");
    EXPECT_THROW(Turns::Turn(turns, "carol"), http::Error);
  }
  EXPECT_NO_THROW(Turns::Turn(turns, "carol"));
}

TEST(SignInCode, ItEndsWithItsLifetime) {
  access::SignInCode code;
  const auto now = access::SignInCode::Clock::now();

  EXPECT_FALSE(code.redeem(code.issue(now), now + access::SignInCode::lifetime));
  EXPECT_TRUE(code.redeem(code.issue(now), now + access::SignInCode::lifetime - 1s));
}

}  // namespace
}  // namespace pwc::console::load
