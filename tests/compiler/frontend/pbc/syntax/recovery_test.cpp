// A parse that goes on gives one error for each mistake, and a tree of the rest.

#include <string>

#include <gtest/gtest.h>

#include "tests/compiler/frontend/pbc/syntax/dump.h"
#include "tests/compiler/frontend/pbc/syntax/parsing.h"

namespace pwc::frontend::pbc {
namespace {

std::unique_ptr<ast::Tree> recovered(const std::string& text) {
  return std::get<std::unique_ptr<ast::Tree>>(parse(code_of(text), AfterMistake::GoOn));
}

// Each mistake is shown by its line.
std::string lines_of_mistakes(const std::string& text) {
  const std::unique_ptr<ast::Tree> tree = recovered(text);

  std::string lines;
  for (const diagnostics::Diagnostic& mistake : tree->mistakes) {
    const auto line = std::count(text.begin(), text.begin() + mistake.location.begin, '\n') + 1;
    lines += (lines.empty() ? "" : " ") + std::to_string(line);
  }
  return lines;
}

TEST(Recovery, ReportsEachMistakeOnceAtItsLine) {
  const std::initializer_list<Example> examples{
      {"sh\n  name 'a'\nend\n", "1"},
      {"sh {}\n  name 'a'\n}\n", "1"},
      {"sh\n{\n  name 'a'\n}\n", "2"},
      {"sh {\n\nsh {\n  name 'a'\n}\n", "1"},
      {"f do\n  g do\n    a\n    end\n  end\n  g do\n  end\nend\n", "4"},
      {"list.each do |item\n  sh {\n    name 1 2\n  }\nend\n", "1 3"},
      {"def f(a\n  return a\nend\n", "1"},
      {"sh do\nname 'a\nend\nsh do\nname ['b'\nend\nsh do\nname 'c'\n", "2 5 7"},
      {"sh do\n  name 'a'.\nend\n", "2"},
      {"sh {\n  name 'a' +\n}\n", "2"},
      {"sh {\n<<<<<<< HEAD\n  name 'a'\n=======\n  name 'b'\n>>>>>>> other\n}\n", "2"},
      {"a = <<-SQL\n  one\nb = <<-SQL\n  two\nSQL\n", "1"},
      {"sh {\n  name \"a\n}\nsh {\n  name \"#{b}\"\n}\n", "2"},
      {"sh {\n  name \"a\nb\"\n  priority 1 2\n}\n", "4"},
      {"case a\nwhen 'a\n  b\nwhen 'b' then c\nelse d = = 3\nend\n", "2 5"},
      {"if a\n  sh do\n    b\nelse\n  c\nend\n", "2"},
      {"sh { name 'a'\nsh { name 'b' }\n", "1"},
      {"sh {\n  require list.map |a| a }\n}\n", "2"},
      {"sh {\n  param region:\n  name 'a'\n}\n", "2"},
      {"unless a !=\n  name 'a'\nend\n", "1"},
      {"=begin\nit's prose, (and more\n", "1"},
      {"1 = 2\nf a: 1, 2\n", "1 2"},
  };

  for (const Example& example : examples) {
    EXPECT_EQ(lines_of_mistakes(example.code), example.expected) << example.code;
  }
}

TEST(Recovery, KeepsWhatParses) {
  EXPECT_EQ(dump(recovered("a = 1\nb = [2,\nc = 'x'")->top.body), [] {
    std::string sound = outcome("a = 1\nnil\nc = 'x'");
    return sound.replace(sound.find("nil"), 3, "(broken)");
  }());
}

TEST(Recovery, OnlyWarnsOfAnOverrunInCodeThatRubyTakes) {
  const std::string text = "a = <<-SQL\n  one\nb = <<-SQL\n  two\nSQL\n";

  EXPECT_EQ(recovered(text)->mistakes.at(0).rule->name, "swallowed-code");
  EXPECT_EQ(recovered("1 2\n" + text)->mistakes.at(1).rule->name, "syntax");
  EXPECT_EQ(recovered(text + "1 2\n")->mistakes.at(0).rule->name, "syntax");
}

TEST(Recovery, TakesAHeredocThatOnlyMentionsItsOpener) {
  EXPECT_EQ(lines_of_mistakes("sh {\n  commands <<-EOS\n  cat <<-EOS\n  text\n  EOS\n}\n"), "");
}

TEST(Recovery, EndsAfterFiftyMistakes) {
  for (const char* job : {"sh {\n  name 'a\n}\n", "sh {\n  name 1 2\n}\n", "sh do\n  name 'a'\n"}) {
    std::string text;
    for (int count = 0; count < 300; ++count) {
      text += job;
    }

    const std::unique_ptr<ast::Tree> tree = recovered(text);
    ASSERT_EQ(tree->mistakes.size(), 50U) << job;
    EXPECT_TRUE(tree->mistakes.back().notes.back().message.ends_with("more mistakes may follow"));
  }
}

}  // namespace
}  // namespace pwc::frontend::pbc
