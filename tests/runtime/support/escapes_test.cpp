#include "runtime/support/escapes.h"

#include <gmock/gmock.h>

#include "runtime/support/json.h"

namespace pwc::support {
namespace {

std::string bytes_below(int end) {
  std::string bytes;
  for (int byte = 0; byte < end; ++byte) {
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

TEST(PercentCodes, StandForAllButTheKeptBytes) {
  EXPECT_EQ(percent_encoded("a1/é %", "/"), "a1/%C3%A9%20%25");
  EXPECT_EQ(percent_decoded(percent_encoded(bytes_below(256), "")), bytes_below(256));
}

TEST(PercentCodes, LeaveAStrayPercentAsItIs) {
  EXPECT_EQ(percent_decoded("%%41%c3%a9%4g%4"), "%Aé%4g%4");
  EXPECT_TRUE(has_stray_percent("%41%4"));
  EXPECT_FALSE(has_stray_percent("%41%2541"));
}

TEST(JsonText, ReadsBackAsItWas) {
  const std::string text = bytes_below(128) + "é";

  EXPECT_EQ(Json::parse('"' + json_escaped(text) + '"').get<std::string>(), text);
  EXPECT_EQ(json_escaped("\n\xFF"), "\\u000a\xFF");
}

TEST(JsonText, KeepsTheOrderOfMembersAndReplacesBadBytes) {
  EXPECT_EQ(to_json_text({{"z", "\xFF"}, {"a", nullptr}}), "{\"z\":\"\uFFFD\",\"a\":null}");
}

TEST(Markup, IsEscapedOnce) {
  EXPECT_EQ(markup_escaped("<a &amp; 'b'>"), "&lt;a &amp;amp; 'b'&gt;");
}

}  // namespace
}  // namespace pwc::support
