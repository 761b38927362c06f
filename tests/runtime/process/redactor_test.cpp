#include "runtime/process/redactor.h"

#include <random>

#include <gmock/gmock.h>

#include "tests/scratch_folder.h"

namespace pwc::process {
namespace {

TEST(Redaction, FindsASecretHoweverItIsEscaped) {
  Redactor redactor;
  redactor.add("KEY", R"(a'b &\c)");

  for (const char* spelling :
       {R"(a'b &\c)", R"(a'\''b &\c)", R"(a'b &amp;\c)", R"(a'b &\\c)", "a%27b+%26%5Cc"}) {
    EXPECT_EQ(redactor.redact(std::string("<") + spelling + ">"), "<$KEY>");
  }
  EXPECT_EQ(redactor.redact("a'b"), "a'b");
}

TEST(Redaction, HidesAllOfASecretThatStartsWithAnother) {
  Redactor redactor;
  redactor.add("SHORT", "pass");
  redactor.add("", "password");
  redactor.add("EMPTY", "");

  EXPECT_EQ(redactor.redact("password, pass"), "***, $SHORT");
}

TEST(Redaction, GivesTheSameHoweverTheTextIsCutIntoPieces) {
  std::mt19937 random(1);
  const auto letters = [&](std::size_t count) {
    std::string text;
    while (text.size() < count) {
      text += "abc"[random() % 3];
    }
    return text;
  };

  for (int round = 0; round < 500; ++round) {
    Redactor redactor;
    redactor.add("ONE", letters(2 + random() % 3));
    redactor.add("TWO", letters(2 + random() % 5));

    std::string whole;
    std::string pending;
    std::string shown;
    while (whole.size() < 60) {
      const std::string piece = letters(random() % 6);
      whole += piece;
      shown += redactor.redact_start(pending.append(piece));
    }
    ASSERT_EQ(shown + redactor.redact(pending), redactor.redact(whole)) << "round " << round;
  }
}

TEST(Redaction, RemovesOnlyTheFilesThatHoldASecret) {
  const ScratchFolder folder;
  folder.write("clean", "hunter");
  folder.write("deep/config", "password=hunter2");
  folder.write("across two blocks", std::string((1 << 16) - 3, 'x') + "hunter2\n");

  Redactor redactor;
  redactor.add("KEY", "hunter2");
  redactor.remove_files_with_secrets(folder.path());

  EXPECT_TRUE(exists(folder / "clean"));
  EXPECT_FALSE(exists(folder / "deep/config"));
  EXPECT_FALSE(exists(folder / "across two blocks"));
}

}  // namespace
}  // namespace pwc::process
