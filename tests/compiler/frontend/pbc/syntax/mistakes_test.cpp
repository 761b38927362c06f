// Code that does not parse, and code that is built to hurt.

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <set>

#include <gtest/gtest.h>

#include "runtime/support/utf8.h"
#include "tests/compiler/frontend/pbc/syntax/parsing.h"

namespace pwc::frontend::pbc {
namespace {

TEST(Mistakes, WhatIsNeverClosed) {
  expect_mistakes({
      {"job_group {\n  sh {\n    name 'a'\n  sh {\n  }\n}\n",
       "2:6 this `{` is never closed | 6:1 going by the indentation, this `}` is not its own"},
      {"f do\n  if a\n    b\nend\n",
       "2:3 this `if` is never closed | 4:1 going by the indentation"},
      {"if a\nelse if b\nend\n", "2:1 `else if` needs an `end` of its own | write `elsif`"},
      {"if a {\n  b\n}", "1:1 this `if` is never closed | `if` takes no braces"},
      {"sh {\n  require ['a'\n  name 'b'\n}", "2:11 this `[` is never closed | 4:1 this `}` comes"},
      {"name 'a\ncommands 'true'",
       "1:6 this string seems to lack its closing quote | 2:10 it runs"},
      {"name \"#{a\"\ncommands \"true\"", "1:7 this `#{` seems to lack its `}`"},
      {"sh {\n  name 'a\n}", "2:8 this string is never closed"},
      {"%w[a", "1:1 this list is never closed"},
      {"a = <<A\n  A\n", "1:5 this heredoc is never closed | 2:1 this line is indented"},
      {"a = <<~A\n  A \n", "1:5 this heredoc is never closed | 2:1 this line has more"},
      {"=begin\n =end", "1:1 this `=begin` is never closed"},
      {"a ? b\nc = 1", "1:3 this `?` has no `:`"},
      {"-> a", "1:1 this `->` has no body"},
  });
}

TEST(Mistakes, StrayClosers) {
  expect_mistakes({
      {"if a\n  b\n  end\nend",
       "3:3 going by the indentation, this `end` is one too many | 4:1 so this one has nothing"},
      {"sh do\n}", "2:1 expected `end`, but found `}` | 1:4 this `do` is still open"},
      {"f do\n  when 1\nend", "2:3 `when` is out of place here | 1:3 it is inside this `do`"},
      {"f {\n  else\n}", "2:3 this `else` belongs to no `if`"},
  });
}

TEST(Mistakes, Commas) {
  expect_mistakes({
      {"[\n  'a'\n  'b'\n]", "2:6 a comma is missing here"},
      {"{a: 1 b: 2}", "1:6 a comma is missing here"},
      {"name 'a' commands 'b'", "1:9 a comma is missing here | if `commands` starts another"},
      {"name 'it's'", "1:10 a comma is missing here | a quote inside a string"},
      {"name 'a',\ncommands 'b'", "1:9 this comma makes `commands` another argument"},
      {"[1\n, 2]", "2:1 a line cannot start with `,`"},
      {"f(1,,2)", "1:4 expected a value after `,`"},
      {"f (1, 2)", "1:5 unexpected `,` | if these are arguments, remove the space"},
  });
}

TEST(Mistakes, Characters) {
  expect_mistakes({
      {"name “a”", "1:6 a typographic quote (U+201C)"},
      {"name\u3000'a'", "1:5 an ideographic space (U+3000)"},
      {"f（1）", "1:2 full-width punctuation (U+FF08) stands in the code | type a plain `(`"},
      {"a\u200b", "1:2 an invisible character (U+200B)"},
      {"a \\ \n b", "1:3 a backslash outside a string must be the last"},
      {R"("a\xff")", "1:3 the escapes in this string do not make UTF-8"},
      {R"("C:\users")", "1:4 `\\u` needs four hexadecimal digits"},
      {R"("\ud800")", "1:2 this escape is not a Unicode character"},
      {"08", "1:1 `08` is not a number | a leading 0 makes a number octal"},
  });
}

TEST(Mistakes, HabitsOfOtherLanguages) {
  expect_mistakes({
      {"sh {\n  name: 'a'\n}", "2:3 unexpected `name:` | a setting has no colon"},
      {"sh\n{\n  name 'a'\n}", "2:1 this `{` starts a hash, not a block"},
      {"// note", "1:1 `//` does not start a comment"},
      {"i++\n", "1:2 there is no `++` operator"},
      {"a\n  && b", "2:3 unexpected `&&` | to continue a statement"},
      {"start_after 10:30", "1:15 unexpected `:` | a time of day needs quotes"},
      {"commands /usr/bin/true", "1:15 `b` is not an option of a regular expression"},
      {"<<<<<<< HEAD", "1:1 a merge conflict is still marked here"},
      {"case a\nin [b] then b\nend", "2:1 pwc has no pattern matching"},
  });
  EXPECT_TRUE(outcome("retrial {'count' => 3}").ends_with("to pass a hash, leave them out"));
}

TEST(Mistakes, WhatRubyRefuses) {
  expect_mistakes({
      {"1 = 2", "1:1 this cannot be assigned to"},
      {"a.b() = 2", "1:1 this cannot be assigned to"},
      {"a, b + 1 = 2", "1:4 this cannot be assigned to"},
      {"*a, *b = c", "1:5 only one target can take the rest"},
      {"a == b == c", "1:8 `==` cannot follow `==` without parentheses"},
      {"a\n* b", "2:1 `*` spreads a list only"},
      {"a && raise 'b'", "1:12 unexpected string | to pass arguments to `raise` here"},
      {"f a: 1, 2", "1:9 a value without a key cannot follow"},
      {"f(&a) { }", "1:7 this call has both a `&` argument and a block"},
      {"{1, 2}", "1:2 this is in a hash, so it needs a key and a value"},
      {"def f(a, a) end", "1:10 two parameters are named `a`"},
      {"def f(*a, b = 1) end", "1:11 this parameter is out of order"},
      {"class a; end", "1:7 the name of a class must start with a capital letter"},
      {"case a\n  b\nwhen 1\nend", "2:3 expected `when`"},
      {"a.", "1:2 expected a name after `.`"},
  });
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int index = 0; index < count; ++index) {
    all += text;
  }
  return all;
}

// Empty if the code parses.
std::string_view rule_broken_by(const std::string& text) {
  const Parsed parsed = parse(code_of(text));
  const auto* error = std::get_if<diagnostics::Diagnostic>(&parsed);
  return error != nullptr ? error->rule->name : "";
}

TEST(Limits, Nesting) {
  const std::vector<std::pair<std::string, std::string>> brackets{
      {"(", ")"},         {"[", "]"},       {"f { ", " }"},   {"\"#{", "}\""}, {"f ", ""},
      {"if a; ", " end"}, {"a ? ", " : 1"}, {"def f = ", ""}, {"-> { ", " }"}, {"{a: ", "}"}};

  for (const auto& [opener, closer] : brackets) {
    EXPECT_EQ(rule_broken_by(repeated(opener, 200) + "1" + repeated(closer, 200)), "") << opener;
    EXPECT_EQ(rule_broken_by(repeated(opener, 201) + "1" + repeated(closer, 201)), "limit")
        << opener;
  }
}

TEST(Limits, Chains) {
  for (const char* link :
       {"a + ", "a ** ", "a.", "a = ", "! ", "a ? b : ", "a if ", "a and ", "A::"}) {
    EXPECT_EQ(rule_broken_by(repeated(link, 990) + "B"), "") << link;
    EXPECT_EQ(rule_broken_by(repeated(link, 10'000) + "B"), "limit") << link;
  }

  EXPECT_EQ(rule_broken_by("if a\n" + repeated("elsif a\n", 990) + "end"), "");
  EXPECT_EQ(rule_broken_by("if a\n" + repeated("elsif a\n", 10'000) + "end"), "limit");

  // Chains add up where one is inside another, and not where they stand side by side.
  const std::string chain = repeated(".a", 600);
  EXPECT_EQ(rule_broken_by("f(a" + chain + ")" + chain), "limit");
  EXPECT_EQ(rule_broken_by("f(a" + chain + ", a" + chain + ")"), "");
}

std::vector<std::string> conformance_sources() {
  std::set<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(PBC_CASES)) {
    if (entry.path().extension() == ".pbc") {
      paths.insert(entry.path());
    }
  }

  std::vector<std::string> sources;
  for (const std::filesystem::path& path : paths) {
    std::ifstream file(path);
    sources.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
  }
  return sources;
}

TEST(Mutations, GiveATreeOrAMistakeWithinTheText) {
  const std::vector<std::string> sources = conformance_sources();
  ASSERT_FALSE(sources.empty());
  std::mt19937 random(1);

  for (int round = 0; round < 3000; ++round) {
    std::string text = sources[random() % sources.size()];
    const std::string& donor = sources[random() % sources.size()];
    text.replace(random() % (text.size() + 1), random() % 8,
                 donor.substr(random() % (donor.size() + 1), random() % 8));
    if (!support::is_utf8(text)) {
      continue;
    }

    const Parsed parsed = parse(code_of(text));
    if (const auto* error = std::get_if<diagnostics::Diagnostic>(&parsed)) {
      EXPECT_TRUE(error->location.begin <= error->location.end &&
                  error->location.end <= text.size())
          << text;
      EXPECT_TRUE(support::is_utf8(outcome(parsed, text))) << text;
    }
  }
}

}  // namespace
}  // namespace pwc::frontend::pbc
