#include "runtime/workflow/glob.h"

#include <set>
#include <stdexcept>

#include <gmock/gmock.h>

#include "runtime/support/escapes.h"
#include "tests/scratch_folder.h"

namespace pwc::workflow {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::set<std::string> matches_in(const ScratchFolder& folder, const std::string& pattern) {
  std::set<std::string> names;
  for (const std::string& plain : expand_braces(pattern)) {
    for (const std::filesystem::path& path : match_files(folder.path(), plain)) {
      names.insert(path.lexically_relative(folder.path()));
    }
  }
  return names;
}

TEST(Braces, ExpandInOrderAtAnyDepth) {
  EXPECT_THAT(expand_braces("{a,b{1,2}}/{x,}"),
              ElementsAre("a/x", "a/", "b1/x", "b1/", "b2/x", "b2/"));
}

TEST(Braces, AreTextWhenEscapedOrNeverClosed) {
  EXPECT_THAT(expand_braces(R"(\{a,b})"), ElementsAre(R"(\{a,b})"));
  EXPECT_THAT(expand_braces(R"({a\,b,c})"), ElementsAre(R"(a\,b)", "c"));
  EXPECT_THAT(expand_braces("{a,b"), ElementsAre("{a,b"));
}

TEST(Braces, ThatStandForTooManyPathsAreRefused) {
  std::string pattern;
  for (int group = 0; group < 40; ++group) {
    pattern += "{a,b}";
  }
  EXPECT_THROW(expand_braces(pattern), std::invalid_argument);
}

TEST(Wildcards, MatchWithinOnePartOfAPathAndTakeDotsForLetters) {
  const ScratchFolder folder;
  for (const char* name : {"d1/.crc", "d1/rows", "d2/deep/rows", "dx/rows"}) {
    folder.write(name);
  }

  EXPECT_THAT(matches_in(folder, "d1/*"), ElementsAre("d1/.crc", "d1/rows"));
  EXPECT_THAT(matches_in(folder, "d?/rows"), ElementsAre("d1/rows", "dx/rows"));
  EXPECT_THAT(matches_in(folder, "d[^0-9]"), ElementsAre("dx"));
  EXPECT_THAT(matches_in(folder, "d1/.?"), IsEmpty());
  EXPECT_THAT(matches_in(folder, "d1/rows/*"), IsEmpty());
}

TEST(Wildcards, AreTextInAnEscapedPath) {
  const ScratchFolder folder;
  const std::set<std::string> names{"a", "*", "?", "[a]", "{a,b}", "\\a"};
  for (const std::string& name : names) {
    folder.write(name);
  }

  for (const std::string& name : names) {
    EXPECT_THAT(matches_in(folder, support::glob_escaped(name)), ElementsAre(name));
  }
}

}  // namespace
}  // namespace pwc::workflow
