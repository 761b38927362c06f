#include "compiler/source/edit.h"

#include <random>

#include <gtest/gtest.h>

#include "compiler/source/files.h"

namespace pwc::source {
namespace {

Edit edit_at(std::uint32_t begin, std::string original, std::string replacement) {
  const auto end = static_cast<std::uint32_t>(begin + original.size());
  return {{FileId(), begin, end}, std::move(original), std::move(replacement)};
}

TEST(ApplyEdits, KeepsTheMarkAndEachLineEnd) {
  EXPECT_EQ(apply_edits("\uFEFFa\r\nb\nc\rd\r\n",
                        {edit_at(6, "d", "4"), edit_at(0, "a", "1\n1"), edit_at(3, "", "!")}),
            "\uFEFF1\r\n1\r\nb!\nc\r4\r\n");
  EXPECT_EQ(apply_edits("a\r\nb", {edit_at(1, "\n", " ")}), "a b");
}

TEST(ApplyEdits, MakesARepeatedEditOnce) {
  EXPECT_EQ(apply_edits("{a}", {edit_at(0, "", "$"), edit_at(0, "", "$")}), "${a}");
}

TEST(ApplyEdits, RefusesEditsThatOverlapOrDoNotFitTheFile) {
  EXPECT_EQ(apply_edits("abc", {edit_at(0, "ab", "x"), edit_at(1, "bc", "y")}), std::nullopt);
  EXPECT_EQ(apply_edits("abc", {edit_at(1, "c", "x")}), std::nullopt);
  EXPECT_EQ(apply_edits("abc", {edit_at(2, "cd", "x")}), std::nullopt);
  EXPECT_EQ(apply_edits("abc", {edit_at(4, "", "x")}), std::nullopt);
}

TEST(ApplyEdits, KeepsBytesThatAreNotUtf8) {
  EXPECT_EQ(apply_edits("\xE9 {x} \xB1\xB1", {edit_at(4, "", "$")}), "\xE9 ${x} \xB1\xB1");
  EXPECT_EQ(apply_edits("\xE9 x", {edit_at(0, "\uFFFD x", "\uFFFD y")}), std::nullopt);
  EXPECT_EQ(apply_edits("\xE9é", {edit_at(3, "é", "e")}), std::nullopt);
  EXPECT_EQ(apply_edits(std::string("\xFF\xFEx\0", 4), {edit_at(0, "", "$")}), std::nullopt);
}

TEST(ApplyEdits, SavesAsUnixTextOnRequest) {
  const Edit unix_text{.location = {FileId()}, .makes_unix_text = true};

  EXPECT_EQ(apply_edits("\uFEFFx\r\n\xE9\r\n", {unix_text, edit_at(0, "x", "y\n")}), "y\n\n\xE9\n");
}

TEST(ApplyEdits, ChangesTheSavedBytesAsItWouldTheText) {
  const std::vector<std::string> pieces{"a", "é", "\r\n", "\n", "\rb", "\xE9 ", "\xF0\x9F "};
  std::mt19937 random(1);
  Files files;

  for (int round = 0; round < 500; ++round) {
    std::string saved = round % 2 == 0 ? "\uFEFF" : "";
    for (int count = 0; count < 8; ++count) {
      saved += pieces[random() % pieces.size()];
    }

    std::string text = files[files.add("file", saved)].text;
    const std::size_t begin = text.find_first_of("ab\n", random() % text.size());
    if (begin == text.npos) {
      continue;
    }

    const std::size_t size = text.find('b', begin) - begin;
    if (text.substr(begin, size).find("\uFFFD") != text.npos) {
      continue;
    }

    const Edit edit = edit_at(static_cast<std::uint32_t>(begin), text.substr(begin, size), "x\ny");
    const std::string edited = apply_edits(saved, {edit}).value_or("");
    EXPECT_EQ(files[files.add("file", edited)].text,
              text.replace(begin, edit.original.size(), edit.replacement));
  }
}

}  // namespace
}  // namespace pwc::source
