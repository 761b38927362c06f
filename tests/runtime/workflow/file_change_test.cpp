#include "runtime/workflow/file_change.h"

#include <filesystem>
#include <set>
#include <string>
#include <utility>

#include "runtime/workflow/errors.h"
#include "tests/runtime/workflow/workflow_fixture.h"

namespace pwc::workflow {
namespace {

namespace fs = std::filesystem;

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Change = plan::FileOperation::Kind;

// This only asks for the verdict, and touches no file.
std::string refusal_of(const FileChange& change) {
  try {
    require_safe(change, {{"hdfs://nn/data", "mounted"}});
    return "";
  } catch (const StepError& error) {
    return error.what();
  }
}

TEST(SafeChanges, NeverTakeARoot) {
  for (const char* path : {"hdfs://nn/", "hdfs://nn/a/..", "hdfs://nn/*", "hdfs://nn/{a,}",
                           "hdfs://nn/data/", "hdfs://nn//data/a/.."}) {
    EXPECT_THAT(refusal_of({.path = path}), HasSubstr("root")) << path;
  }
  EXPECT_EQ(refusal_of({.path = "hdfs://nn/data/*"}), "");
  EXPECT_EQ(refusal_of({Change::MakeFolder, "hdfs://nn/data"}), "");
}

TEST(SafeChanges, ReachThisHostOnlyWhereThePathSaysSo) {
  EXPECT_THAT(refusal_of({.path = "/srv/a"}), HasSubstr("it has no scheme"));
  EXPECT_THAT(refusal_of({.path = "srv/a"}), HasSubstr("relative"));
  EXPECT_THAT(refusal_of({.path = "file://srv/a"}), HasSubstr("another host"));
  EXPECT_THAT(refusal_of({.path = ""}), HasSubstr("empty"));
  EXPECT_EQ(refusal_of({.path = "file:///srv/a"}), "");
}

TEST(SafeChanges, MoveWithinOneFileSystem) {
  EXPECT_THAT(refusal_of({Change::Move, "hdfs://nn/a", "hdfs://other/a"}),
              HasSubstr("another file system"));
  EXPECT_EQ(refusal_of({Change::Move, "hdfs://nn/a", "hdfs://nn/b"}), "");
}

TEST(Modes, AreOctalOrSymbolic) {
  EXPECT_EQ(parse_mode("750"), 0750);
  EXPECT_EQ(parse_mode("-rw-r----x"), 0641);
  EXPECT_EQ(parse_mode("drwxrwxrwt"), 01777);
  EXPECT_EQ(parse_mode("drwxrwxrwT"), 01776);
  EXPECT_THROW(parse_mode("758"), StepError);
  EXPECT_THROW(parse_mode("u+x"), StepError);
}

class FileActions : public WorkflowFixture {
 protected:
  plan::FileOperation change(Change kind, const std::string& path,
                             const std::string& argument = "") {
    return {kind, text("hdfs://nn/data/" + path), text(argument)};
  }

  // The result is the step's error code, which is empty if it succeeds.
  std::string run(std::vector<plan::Operation> operations) {
    begin_workflow({"files"});
    action("files", "end").operations = std::move(operations);
    run_attempt();
    return recorded("files").code;
  }

  std::set<std::string> files() const {
    std::set<std::string> paths;
    for (const auto& entry : fs::recursive_directory_iterator(data.path())) {
      if (!entry.is_directory()) {
        paths.insert(entry.path().lexically_relative(data.path()));
      }
    }
    return paths;
  }
};

TEST_F(FileActions, MakeMoveAndDeleteInTurn) {
  for (const char* name : {"in/a.csv", "in/b.csv", "in/c.tmp", "in/d.txt"}) {
    data.write(name);
  }

  EXPECT_EQ(
      run({change(Change::MakeFolder, "out/day"), change(Change::Move, "in/*.csv", "/data/out/day"),
           change(Change::Delete, "{in,nowhere}/*.tmp"),
           change(Change::Touch, "out/day/_SUCCESS")}),
      "");
  EXPECT_THAT(files(),
              ElementsAre("in/d.txt", "out/day/_SUCCESS", "out/day/a.csv", "out/day/b.csv"));
}

TEST_F(FileActions, NeverMoveOverAFile) {
  data.write("new", "1");
  data.write("old", "22");

  EXPECT_EQ(run({change(Change::Move, "new", "/data/old")}), "FS008");
  EXPECT_EQ(fs::file_size(data / "old"), 2);
}

TEST_F(FileActions, NeverEmptyAFileByTouchingIt) {
  data.write("rows", "22");

  EXPECT_EQ(run({change(Change::Touch, "rows")}), "Exception");
  EXPECT_EQ(fs::file_size(data / "rows"), 2);
}

TEST_F(FileActions, KeepWhatGoesToTheTrash) {
  data.write("old/rows");
  plan::FileOperation removal = change(Change::Delete, "old");
  removal.skips_trash = false;

  EXPECT_EQ(run({removal}), "");
  EXPECT_THAT(files(), ElementsAre(".Trash/Current/old/rows"));
}

TEST_F(FileActions, ChangeModesOnlyAsDeepAsTheyAreTold) {
  data.write("top/child/rows");
  fs::permissions(data / "top/child/rows", fs::perms::owner_read);
  plan::FileOperation chmod = change(Change::ChangeMode, "top", "711");
  chmod.depth = plan::FileOperation::Depth::Children;

  EXPECT_EQ(run({chmod}), "");
  EXPECT_EQ(fs::status(data / "top/child").permissions(), static_cast<fs::perms>(0711));
  EXPECT_EQ(fs::status(data / "top/child/rows").permissions(), fs::perms::owner_read);
}

TEST_F(FileActions, DoNotRepeatADeleteOfWhatALaterMoveHasFilled) {
  data.write("new/rows");
  EXPECT_EQ(run({change(Change::Delete, "out"), change(Change::Move, "new", "/data/out"),
                 change(Change::Move, "late", "/data/out")}),
            "FS006");

  data.write("late");
  resume();

  EXPECT_EQ(run_attempt().kind, scheduler::Outcome::Kind::Succeeded);
  EXPECT_THAT(files(), ElementsAre("out/late", "out/rows"));
}

}  // namespace
}  // namespace pwc::workflow
