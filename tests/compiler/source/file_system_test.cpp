#include "compiler/source/file_system.h"

#include <gmock/gmock.h>

#include "compiler/source/boundary.h"
#include "compiler/source/files.h"
#include "compiler/source/overlay.h"
#include "compiler/source/recorder.h"
#include "tests/compiler/source/test_folder.h"

namespace pwc::source {
namespace {

using testing::ElementsAre;

std::vector<std::string> names_in(const Listing& listing) {
  std::vector<std::string> names;
  names.reserve(listing.entries.size());
  for (const FolderEntry& entry : listing.entries) {
    names.push_back(entry.path.filename());
  }
  return names;
}

using OverlayTest = FolderTest;

TEST_F(OverlayTest, HasBuffersInThePlaceOfFilesAndBesideThem) {
  write("edited", "saved");
  write("untouched", "kept");

  Overlay overlay(disk());
  overlay.add_buffer(folder / "edited", "typed");
  overlay.add_buffer(folder / "new/file", "unsaved");

  EXPECT_EQ(overlay.read(folder / "edited", 100).bytes, "typed");
  EXPECT_EQ(overlay.read(folder / "edited", 2).bytes, "ty");
  EXPECT_EQ(overlay.read(folder / "untouched", 100).bytes, "kept");
  EXPECT_TRUE(overlay.is_folder(folder / "new"));
  EXPECT_THAT(names_in(overlay.list(folder)), ElementsAre("edited", "new", "untouched"));
  EXPECT_THAT(names_in(overlay.list(folder / "new")), ElementsAre("file"));
  EXPECT_FALSE(overlay.list(folder / "new").error);
}

TEST_F(OverlayTest, HasOneBufferForAllPathsToAFile) {
  run("mkdir real; ln -s real alias; ln -s real/file dangling");

  Overlay overlay(disk());
  overlay.add_buffer(folder / "alias/file", "typed");

  for (const char* path : {"real/file", "alias/file", "dangling"}) {
    EXPECT_EQ(overlay.read(folder / path, 100).bytes, "typed") << path;
  }
}

using BoundaryTest = FolderTest;

TEST_F(BoundaryTest, ReadsNothingOutsideByAnyPath) {
  write("project/inside", "a");
  write("project-2/outside", "b");
  run("ln -s ../project-2/outside project/file; ln -s ../project-2 project/folder");

  const SharedFileSystem confined = confine(disk(), {folder / "project"});
  EXPECT_EQ(confined->read(folder / "project/inside", 100).bytes, "a");
  EXPECT_TRUE(confined->is_within_boundary(folder / "project/no/such/file"));

  for (const char* path : {"project-2/outside", "project/file", "project/folder/outside",
                           "project/../project-2/outside"}) {
    const Contents contents = confined->read(folder / path, 100);
    EXPECT_EQ(contents.error, outside_boundary) << path;
    EXPECT_EQ(contents.bytes, "") << path;
  }
}

class RecordTest : public FolderTest {
 protected:
  bool is_current_after(const std::string& change) {
    run("rm -rf *; mkdir listed a b; ln -s a link; echo 1 >read; touch found other listed/x");

    const Recorder recorder(confine(disk(), {folder}));
    recorder.read(folder / "read", 100);
    recorder.read(folder / "unreadable", 100);
    recorder.list(folder / "listed");
    recorder.exists(folder / "found");
    recorder.exists(folder / "absent");
    recorder.resolve(folder / "link");
    recorder.is_within_boundary(folder / "b/file");

    run(change);
    return Files(confine(disk(), {folder})).is_current(recorder.record());
  }
};

TEST_F(RecordTest, OutlastsChangesToWhatWasNotAskedFor) {
  EXPECT_TRUE(is_current_after("echo 1 >read; echo 2 >found; echo 2 >listed/x; rm other"));
}

TEST_F(RecordTest, IsOutdatedByAnyOtherAnswer) {
  for (const char* change : {"echo 2 >read", "rm read", "touch unreadable", "touch listed/y",
                             "mv listed/x listed/y", "rm listed/x; mkdir listed/x", "rm found",
                             "touch absent", "ln -sfn b link", "rmdir b; ln -s .. b"}) {
    EXPECT_FALSE(is_current_after(change)) << change;
  }
}

TEST_F(RecordTest, IsNeverCurrentIfAFileChangedBetweenTwoReads) {
  const Recorder recorder(disk());
  for (const char* text : {"first", "second", "first"}) {
    write("file", text);
    recorder.read(folder / "file", 100);
  }
  EXPECT_FALSE(Files(disk()).is_current(recorder.record()));
}

}  // namespace
}  // namespace pwc::source
