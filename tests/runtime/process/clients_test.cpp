// No client runs here. The tests read the commands, and answer in the clients' own words.

#include "runtime/process/clients.h"

#include <map>

#include <gmock/gmock.h>

namespace pwc::process {
namespace {

using ::testing::ElementsAre;
using Seen = scheduler::ProbeResult::Kind;
using SeenByUri = std::map<std::string, Seen>;

SeenByUri seen_in(const Inquiry& inquiry) {
  SeenByUri seen;
  for (const Answer& answer : inquiry.answers) {
    seen[answer.uri] = answer.probe_result.kind;
  }
  return seen;
}

TEST(HadoopListing, TellsWhatIsMissingFromWhatCannotBeSeen) {
  const Inquiry inquiry = inquire({}, {"hdfs://nn/a b", "hdfs://nn/gone", "hdfs://nn/x[1]"});
  ASSERT_EQ(inquiry.queries.size(), 1);
  const Query& query = inquiry.queries.front();

  EXPECT_THAT(query.command.words, ElementsAre("hdfs", "dfs", "-ls", "-d", "hdfs://nn/a b",
                                               "hdfs://nn/gone", R"(hdfs://nn/x\[1\])"));
  EXPECT_EQ(seen_in(query.read({.has_started = true,
                                .exit_code = 1,
                                .output = "drwxr-xr-x - u g 0 2027-01-01 00:00 hdfs://nn/a b\n",
                                .errors = "ls: `hdfs://nn/gone': No such file or directory\n"
                                          "ls: Permission denied\n"})),
            (SeenByUri{{"hdfs://nn/a b", Seen::Present},
                       {"hdfs://nn/gone", Seen::Missing},
                       {"hdfs://nn/x[1]", Seen::Failed}}));
}

TEST(HadoopListing, TakesNothingFromAShellThatWasKilled) {
  const Inquiry inquiry = inquire({}, {"hdfs://nn/a", "hdfs://nn/ab"});
  const ToolResult killed{.has_started = true, .output = "-rw-r--r-- 1 u g 0 hdfs://nn/a"};

  EXPECT_EQ(seen_in(inquiry.queries.at(0).read(killed)),
            (SeenByUri{{"hdfs://nn/a", Seen::Failed}, {"hdfs://nn/ab", Seen::Failed}}));
}

TEST(HcatListing, AsksOnceForEachTableAndMatchesTheLinesToTheUris) {
  const Inquiry inquiry = inquire({}, {"hcat://ms/db/t/day=05", "hcat://ms/db/t/day=a%3Bb",
                                       "hcat://ms/db/u/day=05", "hcat://ms/db"});
  EXPECT_EQ(seen_in(inquiry), (SeenByUri{{"hcat://ms/db", Seen::Impossible}}));
  ASSERT_EQ(inquiry.queries.size(), 2);
  const Query& query = inquiry.queries.front();

  EXPECT_THAT(query.command.words,
              ElementsAre("hcat", "-Dhive.metastore.uris=thrift://ms", "-e",
                          "USE `db`; SHOW PARTITIONS `t` PARTITION (`day`='05'); "
                          R"(SHOW PARTITIONS `t` PARTITION (`day`='a\073b'))"));
  EXPECT_EQ(seen_in(query.read({.has_started = true, .exit_code = 0, .output = "day=5/hour=1\n"})),
            (SeenByUri{{"hcat://ms/db/t/day=05", Seen::Present},
                       {"hcat://ms/db/t/day=a%3Bb", Seen::Missing}}));
}

TEST(OwnProbes, AnswerAsTestDoesAndComeBeforeTheClients) {
  const Inquiry inquiry = inquire({.probes = {{"hdfs", {"look", "-q"}}}}, {"hdfs://nn/a"});
  const Query& query = inquiry.queries.at(0);
  const auto seen_after = [&](int status) {
    return seen_in(query.read({.has_started = true, .exit_code = status})).at("hdfs://nn/a");
  };

  EXPECT_THAT(query.command.words, ElementsAre("look", "-q", "hdfs://nn/a"));
  EXPECT_EQ(seen_after(0), Seen::Present);
  EXPECT_EQ(seen_after(1), Seen::Missing);
  EXPECT_EQ(seen_after(2), Seen::Failed);
}

}  // namespace
}  // namespace pwc::process
