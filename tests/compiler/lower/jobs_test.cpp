#include "compiler/lower/jobs.h"

#include <gmock/gmock.h>

#include "tests/compiler/lower/project.h"

namespace pwc::lower {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using Kind = plan::Hook::Kind;

constexpr std::int64_t hour = time::seconds_per_hour;

class LoweredJobs : public ProjectTest {
 protected:
  Job lowered(const plan::Batch& work) {
    const plan::JobId job = add({.work = work});
    return lower_jobs(program)[job];
  }

  plan::HookProperty property(const char* name, plan::Entry value) {
    return {texts.intern(name), plan::HookProperty::Form::String, {value}};
  }
};

TEST_F(LoweredJobs, ARunIsDueOnceItsPeriodIsOver) {
  const plan::JobId daily = add({.schedule = {mondays, 2 * 3600}});
  const plan::JobId hourly = add({.schedule = {every_day, 5 * 3600, 3600}});
  const plan::JobId alike = add({.schedule = {mondays, 2 * 3600}});
  const Jobs jobs = lower_jobs(program);

  EXPECT_THAT(jobs.timing_of(daily).delays, ElementsAre(FieldsAre(26 * hour, mondays)));
  EXPECT_THAT(jobs.timing_of(hourly).delays, ElementsAre(FieldsAre(6 * hour, every_day)));
  EXPECT_EQ(jobs[alike].timing, jobs[daily].timing);
}

TEST_F(LoweredJobs, AStartTimeDividesTheRunsByTheirDelay) {
  // The job starts at midnight, but on Mondays an hour before.
  const ir::Number day = algebra.run_day();
  const ir::Number early = algebra.multiply(algebra.equal(algebra.weekday(day), 1), hour);
  const ir::Number start = algebra.subtract(algebra.multiply(day, time::seconds_per_day), early);

  const plan::JobId job = add({.work = {.start_after = algebra.store(start)}});
  time::DaySet others = every_day;
  others -= mondays;

  EXPECT_THAT(lower_jobs(program).timing_of(job).delays,
              ElementsAre(FieldsAre(-hour, mondays), FieldsAre(0, others)));
}

TEST_F(LoweredJobs, OnlyTheStepsOfACompositeHaveNames) {
  const plan::Step step{dated("load_").text, texts.intern("sh"), {undated("true")}};

  EXPECT_THAT(lowered({.steps = {step}}).steps,
              ElementsAre(FieldsAre(std::nullopt, step.commands)));
  EXPECT_THAT(lowered({.is_composite = true, .steps = {step}}).steps,
              ElementsAre(FieldsAre("load_{date}", step.commands)));
}

TEST_F(LoweredJobs, APlaceSaysWhetherItVaries) {
  const Job job = lowered({.exec_node = undated("etl").text, .exec_host = dated("host").text});

  EXPECT_EQ(job.node.value().value(), "etl");
  EXPECT_FALSE(job.node.value().varies);
  EXPECT_TRUE(job.host.value().varies);
}

TEST_F(LoweredJobs, OfTwoHooksThatDisagreeTheInnerCounts) {
  const Hooks hooks =
      lowered({.hooks = {{Kind::Retrial, {property("count", dated("9"))}},
                         {Kind::SkipOnFail},
                         {Kind::Retrial,
                          {property("count", undated("3")), property("interval", undated("1.5"))}},
                         {Kind::DiscardOnFail}}})
          .hooks;

  EXPECT_THAT(hooks.retries, testing::Optional(FieldsAre(2, 2)));
  EXPECT_EQ(hooks.on_failure, Hooks::OnFailure::Discard);
  EXPECT_THAT(hooks.varying_settings, ElementsAre());
}

TEST_F(LoweredJobs, ANotificationKnowsItsResultsAndItsPlaceAmongTheRetries) {
  const plan::Hook mail{Kind::MailNotification,
                        {property("on", undated("failed")), property("to", undated("ops"))}};
  const Hooks hooks = lowered({.hooks = {mail, {Kind::Retrial}, mail}}).hooks;

  ASSERT_EQ(hooks.notifications.size(), 2);
  EXPECT_TRUE(hooks.notifications[0].is_before_retries);
  EXPECT_FALSE(hooks.notifications[1].is_before_retries);

  EXPECT_TRUE(hooks.notifications[0].is_on_failure);
  EXPECT_FALSE(hooks.notifications[0].is_on_success);
  EXPECT_THAT(hooks.notifications[0].to.values, ElementsAre("ops"));
  EXPECT_EQ(hooks.notifications[0].channel.value(), "");
}

TEST_F(LoweredJobs, HooksNameWhatMustBeFixedAndIsNot) {
  const Hooks hooks = lowered({.hooks = {{Kind::Retrial, {property("interval", dated(""))}},
                                         {Kind::HttpNotification,
                                          {property("on", dated("failed")),
                                           property("callback_url", dated("http://hook.test/"))}}}})
                          .hooks;

  EXPECT_THAT(hooks.varying_settings, ElementsAre("interval", "on"));
}

}  // namespace
}  // namespace pwc::lower
