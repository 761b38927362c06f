#include "runtime/plan/search/producers.h"

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include <gtest/gtest.h>

#include "compiler/ir/program.h"
#include "runtime/plan/evaluate.h"

namespace pwc::plan {
namespace {

// 2015-12-01 to 2017-01-31.
constexpr time::DateRange dates{16770, 17197};

class RandomProducts {
 public:
  explicit RandomProducts(unsigned seed) : random_(seed) {
    for (int job = 0; job < 6; ++job) {
      add_job();
    }
  }

  const Plan& plan() const { return program_.plan(); }

  bool is_constant(TextId text) { return texts_.load(text).is_constant(); }

  std::int64_t pick(std::int64_t count) { return static_cast<std::int64_t>(random_() % count); }

 private:
  void add_job() {
    const bool is_coordinator = pick(3) == 0;
    const ir::Number day = is_coordinator
                               ? algebra_.day_of(algebra_.to_wall(berlin_, algebra_.run_time()))
                               : algebra_.run_day();

    Job job{.schedule = program_.add_schedule(is_coordinator ? periodic() : daily())};
    job.products = {entry(day), entry(day)};
    program_.add_job(job, {});
  }

  Schedule daily() {
    const std::int64_t every = std::array{1, 1, 7, 30}[pick(4)];
    return Daily{time::DaySet::where(dates, [&](time::Day day) { return day % every == 0; })};
  }

  Schedule periodic() {
    const time::Instant start =
        (dates.first + 1 + pick(99)) * time::seconds_per_day + pick(24) * 3600;
    const time::Recurrence every_nine_hours{start, 540, time::Recurrence::Unit::Minute, berlin_};
    const time::Recurrence monthly{start, 1, time::Recurrence::Unit::Month, berlin_};
    return Periodic{pick(2) == 0 ? every_nine_hours : monthly, start + 200 * time::seconds_per_day};
  }

  Entry entry(ir::Number day) {
    if (pick(5) == 0) {
      const Span span = pick(2) == 0 ? texts_.span(algebra_.add(day, -3), day)
                                     : texts_.span(day, algebra_.month_start(day), -5);
      return {texts_.store(name(algebra_.item())), span};
    }
    return {texts_.store(name(algebra_.add(day, pick(3) - 1)))};
  }

  ir::Text name(ir::Number day) {
    const std::array prefixes{"p_", "p_", "p_2", "p-1-", ""};
    return ir::Text(prefixes[pick(5)]) + middle(day) + (pick(4) == 0 ? "-01" : "");
  }

  ir::Text middle(ir::Number day) {
    switch (pick(10)) {
      case 0:
        return pick(2) == 0 ? "2016-03-01" : "Mon";
      case 1:
        return texts_.digits(algebra_.year(day), 4) + "-" + texts_.digits(algebra_.month(day), 2);
      case 2:
        return texts_.digits(algebra_.month(day)) + texts_.digits(algebra_.day_of_month(day));
      case 3:
        return texts_.choice(algebra_.weekday(day), {"Sun", "Mon", "", texts_.date(day)});
      case 4:
        return texts_.digits(algebra_.lookup(table(), day));
      case 5:
        return texts_.digits(algebra_.subtract(algebra_.day_of_year(day), 20), 3, ' ');
      case 6:
        return texts_.joined(texts_.date(algebra_.item()),
                             texts_.span(day, algebra_.add(algebra_.month_start(day), 2)), ",");
      default:
        return texts_.date(day);
    }
  }

  Table table() {
    Table table{.first = dates.first, .values = std::vector<std::int64_t>(dates.size())};
    std::ranges::generate(table.values, [&] { return pick(300) - 100; });
    return table;
  }

  std::mt19937 random_;
  time::Zone berlin_ = time::Zone::find("Europe/Berlin").value_or(time::Zone());
  ir::Program program_{Plan{.zone = berlin_, .dates = dates}};
  ir::Algebra& algebra_ = program_.algebra();
  ir::Texts& texts_ = program_.texts();
};

struct Made {
  Run run;
  bool is_undated = false;
};

// `made` is in the order of `runs_on`.
std::vector<Run> by_the_rule(const std::vector<Made>& made, time::Day day) {
  time::Day latest_undated = INT32_MIN;
  for (const auto& [run, is_undated] : made) {
    if (is_undated && run.moment.day <= day) {
      latest_undated = run.moment.day;
    }
  }

  std::vector<Run> runs;
  for (const auto& [run, is_undated] : made) {
    const time::Day made_on = run.moment.day;
    const bool counts = made_on <= day ? !is_undated || made_on == latest_undated
                                       : made_on == made[0].run.moment.day;
    if (counts && (runs.empty() || runs.back() != run)) {
      runs.push_back(run);
    }
  }
  return runs;
}

TEST(Producers, AgreeWithExpandingEveryDate) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    RandomProducts project(seed);
    const Plan& plan = project.plan();

    std::map<std::string, std::vector<Made>> made;
    for (const plan::Run& run : runs_on(plan, dates)) {
      for (const Entry& entry : plan.jobs[run.job].products) {
        for (const std::string& name : render(plan.expressions, List{entry}, run.moment)) {
          made[name].push_back({run, project.is_constant(entry.text)});
        }
      }
    }

    Producers producers(plan);

    // A shape is spelt out once it has been asked about often enough.
    for (int question = 0; question < (seed % 10 == 0 ? 600 : 25); ++question) {
      std::string name = std::next(made.begin(), project.pick(std::ssize(made)))->first;
      if (project.pick(10) == 0) {
        name += "1";
      } else if (project.pick(8) == 0) {
        name = "p_Mon";
      }

      const time::Day day = dates.first - 5 + project.pick(dates.size() + 10);
      ASSERT_EQ(producers.of({name}, day), by_the_rule(made[name], day))
          << "seed " << seed << ": `" << name << "` on " << time::format_date(day);
    }
  }
}

TEST(Producers, FindOneActionAmongAThousandYears) {
  ir::Program program(Plan{.dates = dates});
  ir::Algebra& algebra = program.algebra();
  ir::Texts& texts = program.texts();

  const time::Recurrence hourly{0, 60, time::Recurrence::Unit::Minute};
  const ir::Number instance =
      algebra.instance_at(hourly, algebra.instance_index(hourly, algebra.run_time()));
  const ir::Text uri = "hdfs://logs/" + texts.date(algebra.day_of(instance)) + "/" +
                       texts.digits(algebra.hour(instance), 2);

  const time::Instant end = time::first_of_month(3000, 1) * time::seconds_per_day;
  program.add_job(
      {.schedule = program.add_schedule(Periodic{hourly, end}), .products = {{texts.store(uri)}}},
      {});

  Producers producers(program.plan());
  const std::vector<plan::Run> runs = producers.of({"hdfs://logs/2999-02-28/07"}, dates.first);

  ASSERT_EQ(runs.size(), 1);
  EXPECT_EQ(time::format_instant(runs[0].moment.time), "2999-02-28T07:00Z");
  EXPECT_TRUE(producers.of({"hdfs://logs/2999-02-29/07"}, dates.first).empty());
  EXPECT_TRUE(producers.of({"hdfs://logs/2999-02-28/7"}, dates.first).empty());
}

// One job, from 1970 to the year 9999, that makes `/data/HOUR/MINUTE`.
Plan making_times_of_day(std::int64_t every_minutes) {
  ir::Program program(Plan{.dates = dates});
  ir::Algebra& algebra = program.algebra();
  ir::Texts& texts = program.texts();

  const ir::Text path = "/data/" + texts.digits(algebra.hour(algebra.run_time()), 2) + "/" +
                        texts.digits(algebra.minute(algebra.run_time()), 2);
  const Periodic schedule{time::Recurrence{0, every_minutes, time::Recurrence::Unit::Minute},
                          time::first_of_month(9999, 1) * time::seconds_per_day};

  program.add_job({.schedule = program.add_schedule(schedule), .products = {{texts.store(path)}}},
                  {});
  return program.plan();
}

TEST(Producers, GiveUpOnANameWithoutAYearThatNeverComesRound) {
  const Plan plan = making_times_of_day(5);

  EXPECT_TRUE(Producers(plan).of({"/data/03/07"}, 0).empty());
}

TEST(Producers, FindANameWithoutAYearThatComesRoundAfterYears) {
  // Each run is a minute later in the day than the one before.
  const Plan plan = making_times_of_day(24 * 60 + 1);
  const std::vector<plan::Run> runs = Producers(plan).of({"/data/23/07"}, 0);

  ASSERT_EQ(runs.size(), 1);
  EXPECT_EQ(time::format_instant(runs[0].moment.time), "1973-10-19T23:07Z");
}

TEST(ProductNames, UrisStartWithAScheme) {
  EXPECT_TRUE(support::is_uri("hdfs://host/logs"));
  EXPECT_TRUE(support::is_uri("s3a://bucket"));
  EXPECT_TRUE(support::is_uri("file:///data"));
  EXPECT_FALSE(support::is_uri(""));
  EXPECT_FALSE(support::is_uri("://logs"));
  EXPECT_FALSE(support::is_uri("/data/logs"));
  EXPECT_FALSE(support::is_uri("copy of hdfs://logs"));
}

TEST(ProductNames, ExternalPatternsCoverTheWholeName) {
  const Plan plan{.external_products = {"rates", "crm_*", "a*b*ba"}};

  EXPECT_TRUE(is_external(plan, "rates"));
  EXPECT_TRUE(is_external(plan, "crm_"));
  EXPECT_TRUE(is_external(plan, "crm_2015-04-01"));
  EXPECT_TRUE(is_external(plan, "a/b/b/ba"));
  EXPECT_FALSE(is_external(plan, "rates_2015"));
  EXPECT_FALSE(is_external(plan, "old_crm_1"));
  EXPECT_FALSE(is_external(plan, "aba"));
}

}  // namespace
}  // namespace pwc::plan
