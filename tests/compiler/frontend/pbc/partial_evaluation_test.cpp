// For any program and date, the plan's runs equal plain evaluation for that date.

#include <algorithm>
#include <sstream>

#include <gtest/gtest.h>

#include "runtime/plan/evaluate.h"
#include "tests/compiler/frontend/pbc/random_program.h"
#include "tests/compiler/frontend/pbc/scratch_project.h"

namespace pwc::frontend::pbc {
namespace {

time::Day day_of(const char* date) {
  return time::parse_date(date).value();
}

std::string show_list(const plan::Plan& plan, const plan::List& list, const plan::Moment& moment,
                      bool is_set) {
  std::vector<std::string> strings = plan::render(plan.expressions, list, moment);
  if (is_set) {
    std::ranges::sort(strings);
    strings.erase(std::unique(strings.begin(), strings.end()), strings.end());
  }
  return testing::PrintToString(strings);
}

std::string show_run(const plan::Plan& plan, const plan::Run& run) {
  const plan::Expressions& expressions = plan.expressions;
  const plan::Job& job = plan.jobs[run.job];
  const auto& batch = std::get<plan::Batch>(job.work);

  std::ostringstream out;
  out << plan::render(expressions, job.id, run.moment) << " at " << run.moment.time;
  out << " needs " << show_list(plan, job.needs, run.moment, true);
  out << " makes " << show_list(plan, job.products, run.moment, true);
  out << " priority " << batch.priority << " state " << static_cast<int>(batch.state);

  for (const plan::Step& step : batch.steps) {
    out << " step " << plan::render(expressions, step.id, run.moment)
        << show_list(plan, step.commands, run.moment, false);
  }
  for (const plan::Hook& hook : batch.hooks) {
    for (const plan::HookProperty& property : hook.properties) {
      out << " hook " << show_list(plan, property.value, run.moment, false);
    }
  }

  if (batch.start_after) {
    out << " after " << plan::evaluate(expressions, *batch.start_after, run.moment);
  }
  if (batch.exec_node) {
    out << " on " << plan::render(expressions, *batch.exec_node, run.moment);
  }
  return out.str();
}

std::vector<std::string> show_runs(const plan::Plan& plan, time::Day day) {
  std::vector<std::string> runs;
  for (const plan::Run& run : plan::runs_on(plan, {day, day})) {
    runs.push_back(show_run(plan, run));
  }
  std::ranges::sort(runs);
  return runs;
}

class PartialEvaluation : public testing::Test {
 protected:
  plan::Plan compile_source(const std::string& source,
                            std::optional<time::Day> day = std::nullopt) {
    Compiled compiled = project_.compile(source, day);
    for (const Compiled::Finding& finding : compiled.findings) {
      ADD_FAILURE() << finding.text;
    }
    return std::move(compiled.plan);
  }

  ScratchProject project_;
  project::Settings& settings_ = project_.settings;
};

TEST_F(PartialEvaluation, RandomProgramsGiveTheRunsOfPlainEvaluation) {
  // A leap day, both changes of the clocks, and the turn of two years.
  settings_.dates = {day_of("2015-12-20"), day_of("2017-01-10")};

  const Grammar grammar("jobs.grammar");
  const int seed = GTEST_FLAG_GET(random_seed);
  for (unsigned number = seed * 1000; number < seed * 1000U + 40; ++number) {
    const std::string source = RandomProgram(grammar, number).text();
    SCOPED_TRACE("program " + std::to_string(number) + ":\n" + source);

    settings_.zone = time::Zone::find(number % 2 == 0 ? "UTC" : "America/New_York").value();
    const plan::Plan plan = compile_source(source);
    ASSERT_FALSE(HasFailure());

    std::mt19937 random(number);
    std::vector<time::Day> days{day_of("2015-12-31"), day_of("2016-02-29"), day_of("2016-03-01"),
                                day_of("2016-03-13"), day_of("2016-11-06"), day_of("2016-11-30")};
    while (days.size() < 12) {
      days.push_back(settings_.dates.first +
                     static_cast<time::Day>(random() % settings_.dates.size()));
    }

    for (const time::Day day : days) {
      ASSERT_EQ(show_runs(plan, day), show_runs(compile_source(source, day), day))
          << time::format_date(day);
    }
  }
}

TEST_F(PartialEvaluation, WaysToWriteOneDateGiveOneExpression) {
  const plan::Plan plan = compile_source(R"ruby(
    y, m, d = _date_.split('-')
    sh {
      name 'a'
      commands []
      require [date_sub(_date_, 1), (Date.parse(_date_) - 1).to_s, date_add(date_sub($dt, 8), 7),
               (@target_datetime - 86400).strftime('%F'), '#{date_add(_date_, -1)}',
               Date.new(y.to_i, m.to_i, d.to_i).prev_day.strftime('%Y/%m/%d').tr('/', '-')]
    })ruby");

  ASSERT_EQ(plan.jobs.size(), 1);
  EXPECT_EQ(plan.jobs.begin()->needs.size(), 1);
  EXPECT_EQ(plan.expressions.tables.size(), 0);
}

TEST_F(PartialEvaluation, OneTableServesEveryShiftOfADate) {
  const plan::Plan plan = compile_source(R"ruby(
    sh {
      name _date_.delete_prefix('20')
      commands (1..90).map { |back| "echo #{date_sub(_date_, back).sum}" }
    })ruby");

  EXPECT_EQ(plan.expressions.tables.size(), 1);
}

TEST_F(PartialEvaluation, SpansStayWholeOverACentury) {
  const plan::Plan plan = compile_source(R"ruby(
    days = (Date.new(1999, 1, 1)..Date.parse(_date_)).map { |day| day.strftime('%Y%m%d') }
    sh {
      name 'lifetime'
      require days.map { |day| "users_#{day}" }
      produce days_of_month_until(_date_).map { |day| "rollup_#{day.delete('-')}" }
      commands "count #{days.first} #{days.last} #{days.size} #{days.join(',')}"
    })ruby");

  ASSERT_EQ(plan.jobs.size(), 1);
  const plan::Moment last{.day = day_of("2099-12-31")};
  EXPECT_EQ(plan::render(plan.expressions, plan.jobs.begin()->needs, last).size(), 36890);
}

TEST_F(PartialEvaluation, AJobThatNoBranchTouchesIsOneTemplate) {
  const plan::Plan plan = compile_source(R"ruby(
    sh { name 'always'; commands "load #{_date_}" }
    sh { name 'backup'; commands days_of_week(_date_) == 0 ? 'full' : 'incremental' }
    sh { name 'close'; commands 'close' } if _date_ == to_end_of_month(_date_))ruby");

  EXPECT_EQ(plan.jobs.size(), 4);
  EXPECT_EQ(plan::runs_on(plan, {day_of("2096-02-28"), day_of("2096-02-29")}).size(), 5);
}

}  // namespace
}  // namespace pwc::frontend::pbc
