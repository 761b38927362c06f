#include "compiler/lower/run_settings.h"

#include <gmock/gmock.h>

#include "tests/compiler/lower/project.h"

namespace pwc::lower {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

class LoweredRunSettings : public ProjectTest {
 protected:
  LoweredRunSettings()
      : ProjectTest({.dates = project_dates,
                     .time_limits = {{"job0_*", 60}, {"job1_2027-02-*", 60}},
                     .deadlines = {{"*", 3600}, {"job1*", 0}, {"job2_2027-*", 600}},
                     .wait_limits = {{"job0_*", 90}},
                     .pools = {{"all", 1, {"job*"}}, {"few", 1, {"job0_*", "job1_*-13"}}}}) {}

  RunSettings settings_of(plan::JobId job) const {
    return lower_run_settings(plan(), plan().jobs[job]);
  }
};

TEST_F(LoweredRunSettings, EachTableGivesAJobItsValue) {
  EXPECT_THAT(settings_of(add({})), FieldsAre(60, 3600, 90, ElementsAre(0, 1), IsEmpty()));
}

TEST_F(LoweredRunSettings, WhatHoldsForOnlySomeRunsIsNamedAndNotSet) {
  add({});

  EXPECT_THAT(settings_of(add({})), FieldsAre(0, 0, 0, ElementsAre(0),
                                              ElementsAre(FieldsAre("a time limit", "time_limits"),
                                                          FieldsAre("a pool", "pools.few"))));
}

TEST_F(LoweredRunSettings, APatternMaySpellOutWhatAllTheDatesShare) {
  add({});
  add({});

  EXPECT_THAT(settings_of(add({})), FieldsAre(0, 600, 0, ElementsAre(0), IsEmpty()));
}

TEST_F(LoweredRunSettings, NothingIsSetForAJobThatIsSkipped) {
  EXPECT_EQ(settings_of(add({.work = {.state = plan::Batch::State::Skip}})), RunSettings());
}

TEST(WaitLimit, ShortensATimeoutAndNeverLengthensIt) {
  EXPECT_EQ(with_wait_limit({.timeout = -1}, 0).timeout, -1);
  EXPECT_EQ(with_wait_limit({.timeout = -1}, 61).timeout, 2);
  EXPECT_EQ(with_wait_limit({.timeout = 30}, 600).timeout, 10);
  EXPECT_EQ(with_wait_limit({.timeout = 0}, 600).timeout, 0);
}

}  // namespace
}  // namespace pwc::lower
