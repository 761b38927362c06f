#include "compiler/source/git_index.h"

#include <future>

#include "compiler/source/boundary.h"
#include "compiler/source/files.h"
#include "compiler/source/overlay.h"
#include "compiler/source/recorder.h"
#include "tests/compiler/source/test_folder.h"

namespace pwc::source {
namespace {

using GitIndexTest = FolderTest;

TEST_F(GitIndexTest, HoldsWhatIsStagedAndNothingElse) {
  const std::string bytes("\xEF\xBB\xBF\r\n\0\n", 7);
  const std::string odd_name = "work/sub/ a\tb\n日本";
  write(odd_name, bytes);
  write("outside", "on the disk");
  run("cd work; git init -q; echo staged >edited; git add .; git update-index --split-index;"
      "echo later >edited; touch untracked sub/untracked meant; git add -N meant; rm sub/\\ *");

  const SharedFileSystem index = git_index({folder / "work/sub"});
  EXPECT_EQ(index->read(folder / "work/edited", 100).bytes, "staged\n");
  EXPECT_EQ(index->read(folder / odd_name, 100).bytes, bytes);
  EXPECT_FALSE(index->exists(folder / "work/untracked"));
  EXPECT_FALSE(index->exists(folder / "work/sub/untracked"));
  EXPECT_EQ(index->list(folder / "work").entries.size(), 2);
  EXPECT_EQ(index->read(folder / "outside", 100).bytes, "on the disk");
}

// The record is made on the disk, so the system itself says what each answer must be.
TEST_F(GitIndexTest, AnswersAsTheDiskDidWhenAllWasStaged) {
  run("mkdir -p work/a/b; echo 1 >work/a/file; echo 2 >outside; cd work; ln -s .. a/b/up;"
      "ln -s a/b folder; ln -s a/file file; ln -s loop loop; ln -s nowhere dangling;"
      "ln -s ../outside out; ln -s \"$PWD/a\" absolute; git init -q; git add .; mv .git ..");

  const std::vector<std::string> names{".",    "..",   "a",        "b",   "up",       "folder",
                                       "file", "loop", "dangling", "out", "absolute", "none"};
  const Recorder recorder(disk());
  for (const std::string& first : names) {
    for (const std::string& second : names) {
      for (const std::filesystem::path& path :
           {folder / "work" / first, folder / "work" / first / second}) {
        recorder.status(path, Links::Follow);
        recorder.status(path, Links::Keep);
        recorder.read(path, 100);
        if (recorder.exists(path)) {
          recorder.resolve(path);
        }
        if (disk()->resolve(path).native().starts_with((folder / "work").native())) {
          recorder.list(path);
        }
      }
    }
  }
  EXPECT_TRUE(Files(std::make_shared<Overlay>(disk())).is_current(recorder.record()));

  run("mv .git work; rm -r work/*");
  EXPECT_FALSE(Files(disk()).is_current(recorder.record()));
  EXPECT_TRUE(Files(git_index({folder / "work"})).is_current(recorder.record()));
}

TEST_F(GitIndexTest, LeavesASubmoduleThatLacksItsCommitAsOnTheDisk) {
  write("module/file", "checked out");
  run("git init -q; git update-index --add --cacheinfo 160000,$(git hash-object "
      "module/file),module");

  EXPECT_EQ(git_index({folder})->read(folder / "module/file", 100).bytes, "checked out");
}

TEST_F(GitIndexTest, HoldsWhatASparseCheckoutLeavesOut) {
  write("far/file", "1");
  write("near/file", "2");
  run("git init -q; git add .; git -c user.name=t -c user.email=t@example.com commit -qm all;"
      "git sparse-checkout set --sparse-index near; test ! -e far");

  EXPECT_EQ(git_index({folder})->read(folder / "far/file", 100).bytes, "1");
}

TEST_F(GitIndexTest, ReportsAFileThatGitHasLostAndGoesOn) {
  run("git init -q; echo 1 >lost; git add lost; rm -rf .git/objects/??; echo 2 >kept; git add "
      "kept");

  const SharedFileSystem index = git_index({folder});
  EXPECT_EQ(index->read(folder / "lost", 100).error, std::errc::io_error);
  EXPECT_EQ(index->read(folder / "kept", 100).bytes, "2\n");
}

TEST_F(GitIndexTest, NeedsARepositoryWithoutConflicts) {
  EXPECT_THROW(git_index({folder}), GitError);

  run("git init -q; printf '100644 %s 2\\tfile\\n' $(git hash-object -w /dev/null) |"
      "git update-index --index-info");
  EXPECT_THROW(git_index({folder}), GitError);
}

TEST_F(GitIndexTest, ServesManyThreadsThroughEveryLayer) {
  constexpr std::size_t file_count = 40;
  const auto path_of = [](std::size_t number) { return std::to_string(number) + "/file"; };
  for (std::size_t number = 0; number < file_count; ++number) {
    write(path_of(number), std::string(number * 300, 'x'));
  }
  run("git init -q; git add .");

  const Recorder recorder(confine(std::make_shared<Overlay>(git_index({folder})), {folder}));
  const auto read_all = [&] {
    for (std::size_t number = 0; number < file_count; ++number) {
      EXPECT_EQ(recorder.read(folder / path_of(number), SIZE_MAX).bytes.size(), number * 300);
    }
  };

  std::vector<std::future<void>> readers(4);
  for (std::future<void>& reader : readers) {
    reader = std::async(std::launch::async, read_all);
  }
  readers.clear();

  EXPECT_EQ(recorder.record().answers.size(), file_count);
  EXPECT_TRUE(Files(disk()).is_current(recorder.record()));
}

}  // namespace
}  // namespace pwc::source
