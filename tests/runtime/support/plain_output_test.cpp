#include "runtime/support/plain_output.h"

#include <array>
#include <random>

#include <gtest/gtest.h>

#include "runtime/support/utf8.h"

namespace pwc::support {
namespace {

TEST(PlainOutput, LeavesOutCodesAndNothingElse) {
  EXPECT_EQ(plain_output("\x1b[1;31mERROR\x1b(B\x1b[m: <b>\x1b[?25l\r\n"), "ERROR: <b>\n");
  EXPECT_EQ(plain_output("10%\r20%"), "10%\n20%");
  EXPECT_EQ(plain_output("a\x1b\nb\x1b[3\xff\x1b["), "a\x1b\nb\x1b[3\xff\x1b[");

  const std::string endless = "\x1b[" + std::string(100, '1') + "m";
  EXPECT_EQ(plain_output(endless), endless);
}

TEST(PlainOutput, HoldsBackOnlyWhatMayGoOn) {
  EXPECT_EQ(finished_size("a\xe2\x82"), 1U);
  EXPECT_EQ(finished_size("a\xe2\x82\xac"), 4U);
  EXPECT_EQ(finished_size("a\x1b[3"), 1U);
  EXPECT_EQ(finished_size("a\r"), 1U);
  EXPECT_EQ(finished_size("\x82\x82\x82\x82\xff"), 5U);
  EXPECT_EQ(finished_size(""), 0U);
}

TEST(PlainOutput, IsTheSameWhereverTheOutputIsCut) {
  const std::array<std::string, 8> atoms{"a", "é", "€", "😀", "\n", "\r\n", "\x1b[31m", "\x1b(B"};
  std::mt19937 random(1);
  std::string output;
  for (int count = 0; count < 500; ++count) {
    output += atoms[random() % atoms.size()];
  }

  for (std::size_t size = 0; size <= output.size(); ++size) {
    const std::size_t cut = finished_size(output.substr(0, size));
    const std::string head = plain_output(output.substr(0, cut));

    EXPECT_TRUE(is_utf8(head));
    EXPECT_EQ(head + plain_output(output.substr(cut)), plain_output(output));
  }
}

TEST(PlainOutput, BeginsAtALineOrACharacter) {
  EXPECT_EQ(clean_start("nd\nthe next line\n"), 3U);

  std::string line = "\x82\xac";
  for (int count = 0; count < 1000; ++count) {
    line += "€";
  }
  EXPECT_TRUE(is_utf8(line.substr(clean_start(line))));
  EXPECT_LT(clean_start(line), 100U);
}

}  // namespace
}  // namespace pwc::support
