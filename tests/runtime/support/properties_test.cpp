#include "runtime/support/properties.h"

#include <random>

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

namespace pwc::support {
namespace {

TEST(PropertiesFormat, IsReadAlikeWithAnyLineEnds) {
  const std::string text =
      "# a comment is not continued \\\n"
      "equals=first\n"
      "  ! another\n"
      "\n"
      "equals = later \n"
      "colon:=1\n"
      "\tblank\t two words\n"
      "lone\n"
      "a\\ b\\=c=\\ \\t\\q\\\\\n"
      "long=one \\\n   # two\\\n\n"
      "split=\\u00\\\n  e9\n"
      "last=end\\";
  const Properties expected{{"equals", "later "},  {"colon", "=1"},     {"blank", "two words"},
                            {"lone", ""},          {"a b=c", " \tq\\"}, {"split", "é"},
                            {"long", "one # two"}, {"last", "end"}};

  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    EXPECT_EQ(parse_properties(absl::StrReplaceAll(text, {{"\n", line_end}})), expected);
  }
}

TEST(PropertiesFormat, JoinsTheHalvesOfACharacter) {
  EXPECT_EQ(parse_properties(R"(k=\uD83D\ude42 \uD83D\u0041 \uDE42)").at("k"),
            "🙂 \uFFFDA \uFFFD");
}

TEST(PropertiesFormat, TellsWhereEachPartAndTheFirstBadEscapeStand) {
  const std::string_view text = " k\\ey = C:\\users\\u12\n";
  PropertiesReader reader(text);
  const PropertiesReader::Entry entry = reader.next().value_or(PropertiesReader::Entry());

  EXPECT_EQ(entry.key.written, "k\\ey");
  EXPECT_EQ(entry.value.written, "C:\\users\\u12");
  EXPECT_EQ(entry.value.text, "C:usersu12");
  EXPECT_EQ(reader.bad_escape().value_or(text).data() - text.data(), 10);
  EXPECT_FALSE(reader.next());
}

TEST(PropertiesFormat, ReadsBackWhatItWrites) {
  std::mt19937 random(1);
  const auto any_text = [&] {
    constexpr std::string_view bytes = "\\=:#! \t\f\r\nun0\xE9";
    std::string text(random() % 6, ' ');
    for (char& byte : text) {
      byte = bytes[random() % bytes.size()];
    }
    return text;
  };

  for (int round = 0; round < 2000; ++round) {
    const Properties properties{{any_text(), any_text()}, {any_text(), any_text()}};
    ASSERT_EQ(parse_properties(format_properties(properties)), properties);

    const std::string value = any_text();
    ASSERT_EQ(parse_properties("k=" + properties_value(value)).at("k"), value);
  }
}

}  // namespace
}  // namespace pwc::support
