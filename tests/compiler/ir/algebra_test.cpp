#include <algorithm>
#include <functional>
#include <random>

#include <gtest/gtest.h>

#include "compiler/ir/digit_probe.h"
#include "compiler/ir/program.h"
#include "runtime/plan/describe.h"

namespace pwc::ir {
namespace {

constexpr time::DateRange dates{10957, 47481};

class AlgebraTest : public testing::Test {
 protected:
  std::string describe(const Text& text) {
    return plan::describe(program.plan().expressions, texts.store(text));
  }

  // The same seed makes the same formula, whether `day` is the variable or a constant.
  Number random_day(std::mt19937& random, Number day, int depth) {
    if (depth == 0) {
      return day;
    }

    const Number inner = random_day(random, day, depth - 1);
    const std::int64_t amount = static_cast<std::int64_t>(random() % 61) - 30;

    switch (random() % 9) {
      case 0:
        return algebra.add(inner, amount);
      case 1:
        return algebra.month_start(inner);
      case 2:
        return algebra.month_end(inner);
      case 3:
        return algebra.add_months(inner, amount % 3);
      case 4:
        return algebra.subtract(algebra.add(inner, amount % 2), algebra.day_of_month(inner));
      case 5:
        return algebra.make_day(algebra.year(inner), algebra.add(algebra.month(inner), amount % 2),
                                algebra.day_of_month(inner));
      case 6:
        return algebra.make_day(algebra.add(algebra.year(inner), amount % 2), algebra.month(inner),
                                amount);
      case 7:
        return algebra.day_of(algebra.add(algebra.multiply(inner, 86400), amount * 5000));
      default:
        return algebra.maximum(algebra.subtract(inner, algebra.weekday(inner)), day);
    }
  }

  Program program{plan::Plan{.dates = dates}};
  Algebra& algebra = program.algebra();
  Texts& texts = program.texts();
  Number today = algebra.run_day();
};

TEST_F(AlgebraTest, TwoSpellingsOfAShiftAreOneExpression) {
  const Number rebuilt =
      algebra.make_day(algebra.year(today), algebra.month(today), algebra.day_of_month(today));
  const Number an_hour_before = algebra.subtract(algebra.multiply(today, 86400), 3600);

  EXPECT_EQ(algebra.subtract(rebuilt, 1), algebra.day_of(an_hour_before));
  EXPECT_EQ(algebra.hour(an_hour_before), Number(23));
  EXPECT_EQ(describe("sales_" + texts.date(algebra.day_of(an_hour_before))), "sales_{date-1}");
}

TEST_F(AlgebraTest, SimplifyingKeepsTheValueAndTheBounds) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    const Number formula = random_day(random, today, 5);

    std::mt19937 for_item(seed);
    const Number of_item = random_day(for_item, algebra.item(), 5);

    for (int sample = 0; sample < 10; ++sample) {
      const time::Day day = dates.first + static_cast<time::Day>(random() % dates.size());
      std::mt19937 again(seed);
      const std::int64_t expected = random_day(again, day, 5).expect_constant();

      ASSERT_EQ(algebra.evaluate(formula, {day}), expected) << "seed " << seed;
      ASSERT_EQ(algebra.evaluate(algebra.with_item(of_item, today), {day}), expected);
      ASSERT_LE(algebra.bounds(formula).low, expected);
      ASSERT_GE(algebra.bounds(formula).high, expected);
    }
  }
}

TEST_F(AlgebraTest, AJoinedSpanHasAnItemForEachDay) {
  const Text month_to_date =
      texts.joined(texts.date(algebra.item()), texts.span(algebra.month_start(today), today), ",");

  EXPECT_EQ(texts.render(month_to_date, {time::parse_date("2016-03-02").value()}),
            "2016-03-01,2016-03-02");
  EXPECT_FALSE(texts.variables(month_to_date).item);
}

TEST_F(AlgebraTest, AProbeFollowsDigitsThroughAStringOperation) {
  const Text date = texts.date(today);
  DigitProbe probe(algebra, texts);
  for (const Text::Hole& hole : date.holes()) {
    probe.add(std::get<plan::Digits>(hole.piece), std::get<plan::Digits>(hole.piece).width);
  }

  const auto through = [&](const std::function<std::string(std::string)>& operation) {
    std::vector<std::string> results;
    for (std::size_t round = 0; round < probe.rounds(); ++round) {
      results.push_back(operation(probe.input(date, round)));
    }
    return probe.output(results);
  };

  const auto short_form = [](std::string text) {
    std::erase(text, '-');
    return "v1_" + text.substr(2);
  };
  const auto without_ones = [](std::string text) {
    std::erase(text, '1');
    return text;
  };

  EXPECT_EQ(describe(through(short_form).value()), "v1_{year(date)%100}{MM}{DD}");
  EXPECT_EQ(through(without_ones), std::nullopt);
}

TEST_F(AlgebraTest, AZoneThatKeepsItsOffsetIsOnlyAShift) {
  const Number wall = algebra.multiply(algebra.run_day(), 86400);
  const time::Zone tokyo = time::Zone::find("Asia/Tokyo").value();
  const time::Zone berlin = time::Zone::find("Europe/Berlin").value();

  EXPECT_EQ(algebra.to_instant(tokyo, wall), algebra.subtract(wall, 9 * 3600));
  EXPECT_EQ(algebra.to_wall(tokyo, wall), algebra.add(wall, 9 * 3600));
  EXPECT_TRUE(algebra.match(algebra.to_wall(berlin, wall), plan::Op::ToWall));

  // Japan saved daylight until 1951, and Germany's rule has no last year.
  const Number sixty_years = std::int64_t{60} * 365 * 86400;
  const Number long_ago = algebra.subtract(wall, sixty_years);
  const Number far_ahead = algebra.add(wall, algebra.multiply(sixty_years, 20));
  EXPECT_TRUE(algebra.match(algebra.to_wall(tokyo, long_ago), plan::Op::ToWall));
  EXPECT_TRUE(algebra.match(algebra.to_wall(berlin, far_ahead), plan::Op::ToWall));
}

}  // namespace
}  // namespace pwc::ir
