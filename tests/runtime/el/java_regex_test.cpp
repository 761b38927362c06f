#include "runtime/el/java_regex.h"

#include <gtest/gtest.h>

#include "runtime/el/calls.h"

namespace pwc::el {
namespace {

// The results are those of `String.replaceAll` in OpenJDK 17.
TEST(JavaRegex, ReplacesAsJavaDoes) {
  struct Example {
    std::string pattern;
    std::string text;
    std::string replacement;
    std::string result;
  };

  const std::vector<Example> examples{
      {"[a-z&&[^b]]", "abc1", "_", "_b_1"},
      {"[a-c[x-z]]", "b[y]", "_", "_[_]"},
      {"[^a[b]]", "abc", "_", "ab_"},
      {"[a-z&&b-y&&[^c]]", "abcz", "_", "a_cz"},
      {"[^a-z&&[aeiou]]", "ab1", "_", "a__"},
      {"[[:alpha:]]", "ab:", "_", "_b_"},
      {"[]a]", "a]b", "_", "__b"},
      {R"([\w-a])", "b-.", "_", "__."},
      {R"([\Qa-c\E])", "ab-", "_", "_b_"},
      {R"([^\P{Lower}x])", "axA", "_", "_xA"},
      {R"(\p{Punct})", "a$é!", "_", "a_é_"},
      {R"(\p{javaLowerCase})", "aéA", "_", "__A"},
      {R"(\p{javaWhitespace})", "a \u00a0\u001c", "_", "a_\u00a0_"},
      {R"(\p{IsGreek})", "aα", "_", "a_"},
      {R"((?i)\p{Lower})", "aA1", "_", "__1"},
      {"(?i)ké", "KÉKé\u212aé", "_", "KÉ_\u212aé"},
      {"a(?i)b|c", "aBC", "_", "__"},
      {".", "a\r\u0085", "_", "_\r\u0085"},
      {"(?d).", "\r\n", "_", "_\n"},
      {"a$", "a\r\n", "_", "_\r\n"},
      {"(?m)^", "a\rb\r\n", "_", "_a\r_b\r\n"},
      {R"(\b)", "éa b", "_", "_éa_ _b_"},
      {R"((?<=\ba).)", "ab abac", "_", "a_ a_ac"},
      {R"(\0101\x41\u0041\x{41})", "AAAA", "_", "_"},
      {R"(\uD83D\uDE00)", "a😀", "_", "a_"},
      {R"((a)\11)", "aa1", "_", "_"},
      {"(?x)a [b ] # c", "ab a ", "_", "_ a "},
      {"(a)", "a", "$10", "a0"},
      {"(?<first>a)b", "ab", R"(${first}\$)", "a$"},
      {"(a)(b)(c)(d)(e)(f)(g)(h)(i)(j)", "abcdefghij", "$10$11", "ja1"},
  };

  for (const auto& [pattern, text, replacement, result] : examples) {
    EXPECT_EQ(JavaRegex(pattern).replace_all(text, replacement), result) << pattern;
  }
}

TEST(JavaRegex, RefusesWhatOnlyPcreHas) {
  for (const char* pattern : {"a{,2}", "{", "(?P<n>a)", "(?|a)", "(?#a)", "(*UCP)a", R"(a\Kb)",
                              R"(\p{Greek})", R"(\p{lower})"}) {
    EXPECT_THROW(JavaRegex{pattern}, CallError) << pattern;
  }
}

TEST(JavaRegex, RefusesWhatItCannotBeSureOf) {
  for (const char* pattern :
       {"[a&&]", "(?U)a", "(?iu)a", R"(\Ga)", R"(\p{InGreek})", "(?<=a{1,2})b"}) {
    EXPECT_THROW(JavaRegex{pattern}, CallError) << pattern;
  }
  EXPECT_THROW(JavaRegex(std::string(100'000, '[')), CallError);
}

}  // namespace
}  // namespace pwc::el
