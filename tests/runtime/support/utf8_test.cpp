#include "runtime/support/utf8.h"

#include <gmock/gmock.h>

namespace pwc::support {
namespace {

TEST(Utf8, TakesAWholeCharacterOrOneBadByte) {
  std::string_view text = "売\xE5\xA3!";

  EXPECT_EQ(take_character(text).code, 0x58F2);
  EXPECT_EQ(take_character(text).code, std::nullopt);
  EXPECT_EQ(take_character(text).bytes, "\xA3");
  EXPECT_EQ(text, "!");
  EXPECT_EQ(to_utf8(0x58F2), "売");
}

TEST(Utf8, FindsWhatIsNoText) {
  const std::string_view with_nul("é\0", 3);

  EXPECT_EQ(find_bad_byte("aé🙂z"), std::nullopt);
  EXPECT_EQ(find_bad_byte("aé\xC3"), 3);
  EXPECT_EQ(find_bad_byte(with_nul), 2);
  EXPECT_TRUE(is_utf8(with_nul));
  EXPECT_FALSE(is_utf8("\xC0\x80"));
  EXPECT_FALSE(is_utf8("\xED\xA0\x80"));
}

TEST(Utf8, CountsAndCutsByCharacters) {
  EXPECT_EQ(count_characters("aé🙂"), 3);
  EXPECT_THAT(character_starts("aé🙂"), ::testing::ElementsAre(0, 1, 3, 7));
  EXPECT_EQ(shortened("aé🙂", 6), "aé...");
  EXPECT_EQ(shortened("aé🙂", 7), "aé🙂");
  EXPECT_EQ(without_byte_order_mark("\uFEFFa\uFEFF"), "a\uFEFF");
}

}  // namespace
}  // namespace pwc::support
