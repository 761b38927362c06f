#include "compiler/cli/file_changes.h"

#include "compiler/source/file_system.h"
#include "runtime/terminal/program.h"
#include "tests/compiler/source/test_folder.h"

namespace pwc::cli {
namespace {

class FileChangesTest : public source::FolderTest {
 protected:
  // The text has the name and the bytes of each file in the folder.
  std::string contents() const {
    std::string text;
    for (const source::FolderEntry& entry : source::disk()->list(folder).entries) {
      text +=
          entry.path.filename().string() + "=" + source::disk()->read(entry.path, 99).bytes + ";";
    }
    return text;
  }
};

TEST_F(FileChangesTest, ReplacesAndMakesFiles) {
  write("a", "old");

  make_changes({{folder / "a", "old", "new"}, {folder / "b", std::nullopt, "made"}});
  EXPECT_EQ(contents(), "a=new;b=made;");
}

TEST_F(FileChangesTest, ChangesNothingIfAFileWasEditedMadeOrRemovedMeanwhile) {
  write("a", "old");
  write("b", "edited");
  const FileChange first{folder / "a", "old", "new"};

  EXPECT_THROW(make_changes({first, {folder / "b", "old", "new"}}), terminal::Failure);
  EXPECT_THROW(make_changes({first, {folder / "b", std::nullopt, "new"}}), terminal::Failure);
  EXPECT_THROW(make_changes({first, {folder / "c", "", "new"}}), terminal::Failure);
  EXPECT_EQ(contents(), "a=old;b=edited;");
}

TEST_F(FileChangesTest, ChangesNothingIfAFileCannotBeWritten) {
  write("a", "old");

  EXPECT_THROW(make_changes({{folder / "a", "old", "new"}, {folder / "no/b", std::nullopt, "new"}}),
               terminal::Failure);
  EXPECT_EQ(contents(), "a=old;");
}

}  // namespace
}  // namespace pwc::cli
