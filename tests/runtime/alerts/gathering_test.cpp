#include "runtime/alerts/gathering.h"

#include <gmock/gmock.h>

namespace pwc::alerts {
namespace {

using namespace std::chrono_literals;
using store::EventKind;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

// This plays the store's part: it keeps the events that are held back, and the alerts.
class GatheringTest : public ::testing::Test {
 protected:
  store::EventRecord& add(EventKind kind, const std::string& id, const std::string& topic) {
    return held_.emplace_back(store::EventRecord{
        .time = now_, .hash = ++events_, .kind = kind, .id = id, .topic = topic});
  }

  void add_failures(int count) {
    for (int index = 0; index < count; ++index) {
      const std::string name = std::to_string(events_);
      add(EventKind::Failed, name, "of " + name);
    }
  }

  // The result has the number of events in each alert.
  std::vector<std::size_t> release(bool is_leaving = false) {
    last_ = gather(held_, alerts_, now_, is_leaving);
    std::vector<std::size_t> sizes;

    for (const Bundle& bundle : last_.bundles) {
      const store::EventRecord& first = held_[bundle.events.front()];
      alerts_.push_back({.raised = now_,
                         .kind = first.kind,
                         .audience = first.audience,
                         .run = first.id,
                         .told = bundle.told,
                         .topics = bundle.topics});
      sizes.push_back(bundle.events.size());

      for (const std::size_t position : bundle.events) {
        held_[position].hash = 0;
      }
    }

    std::erase_if(held_, [](const store::EventRecord& event) { return event.hash == 0; });
    return sizes;
  }

  store::Time now_ = store::to_time(1'800'000'000);
  Gathering last_;

 private:
  std::int64_t events_ = 0;
  std::vector<store::EventRecord> held_;
  std::vector<store::AlertRecord> alerts_;
};

TEST_F(GatheringTest, TellsATopicAtOnceAndThenOnceAnHour) {
  add(EventKind::Late, "a", "load");
  add(EventKind::Late, "b", "feed");
  add(EventKind::Late, "c", "load");
  EXPECT_THAT(release(), ElementsAre(2, 1));

  const store::Time first = now_;
  for (const char* id : {"d", "e", "f"}) {
    now_ += 15min;
    add(EventKind::Late, id, "load");
    EXPECT_THAT(release(/*is_leaving=*/true), IsEmpty());
  }
  EXPECT_EQ(last_.next_release, first + 1h);
  EXPECT_FALSE(last_.releases_on_leaving);

  now_ = first + 1h;
  EXPECT_THAT(release(), ElementsAre(3));
  EXPECT_EQ(last_.next_release, std::nullopt);
}

TEST_F(GatheringTest, KeepsKindsAudiencesAndAspectsApart) {
  add(EventKind::Late, "a", "load").aspect = "start";
  EXPECT_THAT(release(), ElementsAre(1));

  add(EventKind::Late, "a", "load").aspect = "end";
  add(EventKind::TimedOut, "a", "load");
  add(EventKind::Late, "a", "load").audience = "owner@example.org";
  EXPECT_THAT(release(), ElementsAre(1, 1, 1));
}

TEST_F(GatheringTest, TellsAFloodOfFailuresInFewAlerts) {
  std::vector<std::size_t> sizes;
  for (int second = 0; second < 50; ++second, now_ += 1s) {
    add_failures(10);
    std::ranges::copy(release(), std::back_inserter(sizes));
  }
  EXPECT_EQ(sizes, std::vector<std::size_t>(20, 1));

  now_ = last_.next_release.value_or(now_);
  EXPECT_THAT(release(), ElementsAre(480));

  // Once the flood is over, each has its own again.
  now_ += 1h;
  add_failures(2);
  EXPECT_THAT(release(), ElementsAre(1, 1));
}

TEST_F(GatheringTest, HoldsNoFloodBackFromARuntimeThatLeaves) {
  add_failures(100);
  EXPECT_THAT(release(), ElementsAre(100));

  add_failures(400);
  EXPECT_THAT(release(), IsEmpty());
  EXPECT_TRUE(last_.releases_on_leaving);
  EXPECT_THAT(release(/*is_leaving=*/true), ElementsAre(400));
}

TEST_F(GatheringTest, TellsOfABackfillAtItsStartAndItsEnd) {
  std::vector<std::size_t> sizes;
  for (int date = 0; date < 365; ++date, now_ += 2s) {
    add(EventKind::Failed, "load_" + std::to_string(date), "load").is_backfill = true;
    std::ranges::copy(release(), std::back_inserter(sizes));
  }
  EXPECT_THAT(sizes, ElementsAre(1));

  add(EventKind::Failed, "load_0", "load").is_backfill = true;
  EXPECT_THAT(release(), ElementsAre(1)) << "the run that was told of has failed again";
  EXPECT_THAT(release(/*is_leaving=*/true), ElementsAre(364));
}

TEST_F(GatheringTest, NamesAFloodForTodaysRunAndNotForABackfills) {
  for (int job = 0; job < 30; ++job) {
    add(EventKind::Failed, "old" + std::to_string(job), std::to_string(job)).is_backfill = true;
  }
  add_failures(1);

  ASSERT_THAT(release(), ElementsAre(31));
  EXPECT_EQ(last_.bundles.front().events.front(), 30U);
}

TEST_F(GatheringTest, IsNotSilencedByAClockThatWasAhead) {
  add(EventKind::Late, "a", "load");
  release();

  now_ -= 24h;
  add(EventKind::Late, "b", "load");
  EXPECT_THAT(release(), ElementsAre(1));
}

}  // namespace
}  // namespace pwc::alerts
