// Code, and the tree that Ruby's rules give it.

#include <gtest/gtest.h>

#include "tests/compiler/frontend/pbc/syntax/parsing.h"

namespace pwc::frontend::pbc {
namespace {

TEST(Parse, Numbers) {
  expect_parses({
      {"[1_000, 0x1F, 0b11, 0o17, 017, 0d19, 0]", "[1000 31 3 15 15 19 0]"},
      {"[1.5, 1e3, 2.5e-1, 3r, 0.75r, -1.5r]", "[1.5f 1000f 0.25f 3/1 3/4 -3/2]"},
      {"[1.e, 1..2]", "[(.e 1) (.. 1 2)]"},
      {"-9223372036854775808", "-9223372036854775808"},
      {"9223372036854775808", "(refused: this number does not fit in 64 bits)"},
      {"2i", "(refused: pwc has no complex numbers)"},
      {"\n\n__LINE__", "3"},
  });
}

TEST(Parse, Strings) {
  expect_parses({
      {R"('a\'b\\c\n#{d}')", R"('a'b\c\n#{d}')"},
      {R"("\t\s\e\x41\101\u00e9\u{61 1F600}\ca\C-?\q\#{a}")",
       "'\t \x1b"
       "AAéa😀\x01\x7fq#{a}'"},
      {R"("\xE3" "\x81\x82")", "'あ'"},
      {"\"a\\\nb\"", "'ab'"},
      {R"("#{a}b#{"c#{d}"}#{}")", "'<a>b<'c<d>'>'"},
      {R"("#@a #@@b #$c #$1 #@1 # #$")", "'<@a> <@@b> <$c> <$1> #@1 # #$'"},
      {"'a' \"#{b}\" \\\n 'c'", "'a<b>c'"},
      {"[%q(a (b) \\)), %Q[#{a}], %<b>, %|c|]", "['a (b) )' '<a>' 'b' 'c']"},
      {"[?a, ?\\n, ?あ]", "['a' '\n' 'あ']"},
      {"%w[a b\\ c\n [d] #{e}]", "['a' 'b c' '[d]' '#{e}']"},
      {"%W(a#{b c} \\t)", "['a<(b c)>' '\t']"},
      {"[%i[a b], %I[#{a}], %w[], %s(a)]", "[[:a :b] [:<a>] [] :a]"},
      {"[:a, :a?, :a=, :[]=, :<=>, :-@, :@a, :$a, :if, :\"a #{b}\", :'c d']",
       "[:a :a? :a= :[]= :<=> :-@ :@a :$a :if :a <b> :c d]"},
      {R"([/a\/\d#{b}/ix, %r{a{2}/\}}m])", R"([/a/\d<b>/3 /a{2}/\}/4])"},
      {"`ls`", "(refused: backticks and `%x` would run a command while compiling)"},
  });
}

TEST(Parse, Heredocs) {
  expect_parses({
      {"<<A\n #{a}\\t\n A\nA\nb", "(do ' <a>\t\n A\n' b)"},
      {"<<-'A B'\n #{a}\\t\n  A B", "' #{a}\\t\n'"},
      {"f(<<A, <<B.g).h\na\nA\nb\nB\n  .i", "(.i (.h (f 'a\n' (.g 'b\n'))))"},
      {"<<A\n#{<<B} c\nb\nB\nd\nA", "'<'b\n'> c\nd\n'"},
      {"\"#{<<A}\nb\nA\nc\"", "'<'b\n'>\nc'"},
      {"<<~A\n    a\n\n  #{b} c\n \n      \n  \\ d\nA", "'  a\n\n<b> c\n\n    \n d\n'"},
      {"<<~A\n\ta\n    b\nA", "'\ta\nb\n'"},
      {"<<~A\n  a \\\n    b\n  c\nA", "'a   b\nc\n'"},
      {"<<A\nA", "''"},
      {"a = []; a <<B", "(do (= v0 []) (.<< v0 B))"},
  });
}

TEST(Parse, Layout) {
  expect_parses({
      {"", "_"},
      {"a # b\n=begin c\nd\n=end e\nf;;g\n__END__\n'", "(do a f g)"},
      {"a\n  # b\n  .c\n  &.d.\n  e", "(.e (&.d (.c a)))"},
      {"a \\\n  1,\n  2 +\n  3", "(a 1 (.+ 2 3))"},
      {"a\n-1", "(do a -1)"},
      {"f(\n  [\n    1,\n  ],\n  a:\n    2\n)", "(f [1] (keywords :a=>2))"},
      {"a ? b\n  : c", "(if a b c)"},
      {"名前 = Été; 名前", "(do (= v0 Été) v0)"},
  });
}

TEST(Parse, Precedence) {
  expect_parses({
      {"1 + 2 * 3 - 4", "(.- (.+ 1 (.* 2 3)) 4)"},
      {"-2 ** 3 ** 4", "(.-@ (.** 2 (.** 3 4)))"},
      {"[-2.abs, -a.b * c, 2 ** -a]", "[(.abs -2) (.* (.-@ (.b a)) c) (.** 2 (.-@ a))]"},
      {"a || b && !c == d < e | f & g << ~h",
       "(or a (and b (.== (.! c) (.< d (.| e (.& f (.<< g (.~ h))))))))"},
      {"not a == b and c or d", "(or (and (.! (.== a b)) c) d)"},
      {"defined? a && b", "(defined (and a b))"},
      {"defined?(a) && b", "(and (defined a) b)"},
      {"[1..a + 1, (1..), (...2)]", "[(.. 1 (.+ a 1)) (.. 1 _) (... _ 2)]"},
      {"a ? b : c ? d : e", "(if a b (if c d e))"},
      {"[a ? :b : :c, a ? b:c, a ? 'b':'c', a? ? {b: 1} : 2]",
       "[(if a :b :c) (if a b c) (if a 'b' 'c') (if (a?) (hash :b=>1) 2)]"},
      {"a && b = c + 1", "(and a (= v0 (.+ c 1)))"},
      {"a = b = 1 and c", "(and (= v0 (= v1 1)) c)"},
      {"a = b 1 rescue c", "(= v0 (begin (b 1) (rescue c)))"},
      {"a 1 rescue b and c", "(begin (a 1) (rescue (and b c)))"},
      {"a if b unless c", "(if c _ (if b a _))"},
  });
}

TEST(Parse, CallsWithoutParentheses) {
  expect_parses({
      {"a b c, d", "(a (b c d))"},
      {"a b do c end", "(a b {c})"},
      {"a b { c }", "(a (b {c}))"},
      {"a b.c 1 do end.d", "(.d (a (.c b 1) {_}))"},
      {"a (1..2).map { }", "(a (.map (.. 1 2) {_}))"},
      {"a(1).b", "(.b (a 1))"},
      {"a -5; a - 5; a-5", "(do (a -5) (.- a 5) (.- a 5))"},
      {"a *b, **c, &d; a * b", "(do (a *b (keywords **c) &d) (.* a b))"},
      {"a [1]; a[1]", "(do (a [1]) (.[] a 1))"},
      {"a /b/; a / b; a %w[b]; a % b", "(do (a /b/0) (./ a b) (a ['b']) (.% a b))"},
      {"a ::B; A::B; A::b; A::B(); A 1", "(do (a ::B) A::B (.b A) (.B A) (A 1))"},
      {"x = a 1, 2", "(= v0 (a 1 2))"},
      {"return a 1", "(return (a 1))"},
      {"a 1 if b 2 or c 3", "(if (or (b 2) (c 3)) (a 1) _)"},
      {"a -> do b end", "(a ->{b})"},
      {"while a b do c end", "(while (a b) c)"},
      {"a 'b' => 1, if: 2, \"c#{d}\": 3", "(a (keywords 'b'=>1 :if=>2 :c<d>=>3))"},
      {"exec_node:batch", "(exec_node :batch)"},
      {"a.(1); a.class.end; a.+(1)", "(do (.call a 1) (.end (.class a)) (.+ a 1))"},
  });
}

TEST(Parse, LocalsChangeWhatFollows) {
  expect_parses({
      {"a; a = a; a", "(do a (= v0 v0) v0)"},
      {"a = 1; a -1; a [1]; a /2", "(do (= v0 1) (.- v0 1) (.[] v0 1) (./ v0 2))"},
      {"name = 1; name name; name 'x'; name { }", "(do (= v0 1) (name v0) (name 'x') (name {_}))"},
      {"a if (a = 1)", "(if (= v0 1) a _)"},
      {"a = 1; f { b = a; g { a + b } }; b",
       "(do (= v0 1) (f {(do (= v0 ^v0) (g {(.+ ^^v0 ^v0)}))}) b)"},
      {"a = 1; f { |a| a }; f { |b; a| a }", "(do (= v0 1) (f {|v0| v0}) (f {|v0| v1}))"},
      {"a = 1; def f; a; end; class B < a; a; end", "(do (= v0 1) (def f {a}) (class B v0 {a}))"},
      {"f { _2 + _1 }; _1", "(do (f {|v0 v1| (.+ v1 v0)}) _1)"},
      {"a = 1; {a:, b:, C:}", "(do (= v0 1) (hash :a=>v0 :b=>b :C=>C))"},
      {"/(?<y>.)(?<=a)/ =~ s; y", "(do (match (.=~ /(?<y>.)(?<=a)/0 s) y:v0) v0)"},
      {"s =~ /(?<y>.)/; y", "(do (.=~ s /(?<y>.)/0) y)"},
  });
}

TEST(Parse, Assignments) {
  expect_parses({
      {"a, (b, *c), d.e, f[g, h] = 1, *i",
       "(= (targets v0 (targets v1 *v2) (.e d) (.[] f g h)) [1 *i])"},
      {"a, = b; *, c = b; *d = b",
       "(do (= (targets v0 *_) b) (= (targets *_ v1) b) (= (targets *v2) b))"},
      {"(a, b,), c = f 1", "(= (targets (targets v0 v1 *_) v2) (f 1))"},
      {"a, b = b, a", "(= (targets v0 v1) [v1 v0])"},
      {"a = 1, 2; a = *b; a = *b, 3", "(do (= v0 [1 2]) (= v0 [*b]) (= v0 [*b 3]))"},
      {"a ||= 1; @b <<= 2; c.d /= 3; E::F = 4",
       "(do (||= v0 1) (<<= @b 2) (/= (.d c) 3) (= E::F 4))"},
  });
}

TEST(Parse, ControlFlow) {
  expect_parses({
      {"if a then b elsif c\n d else e end", "(if a b (if c d e))"},
      {"unless a; b; else; c; end", "(if a c b)"},
      {"case a\nwhen 1, *b then c = 1\nwhen 2.. then\nelse d\nend",
       "(case a (when 1 *b (= v0 1)) (when (.. 2 _) _) d)"},
      {"case\nwhen a then b end", "(case _ (when a b) _)"},
      {"begin a end until b; (a rescue b) while c",
       "(do (until last b (begin a)) (while c (begin a (rescue b))))"},
      {"for a, b in c do a end; b", "(do (for (targets v0 v1) c v0) v1)"},
      {"for a in 1..2\n next a, 1 if a\n break\nend",
       "(for v0 (.. 1 2) (do (if v0 (next [v0 1]) _) (break _)))"},
      {"begin\n a\nrescue B, C => e\n e\nrescue\n retry\nelse\n b\nensure\n c\nend",
       "(begin a (rescue B C =>v0 v0) (rescue (retry _)) (else b) (ensure c))"},
      {"f do a; rescue => @e then b end", "(f {(begin a (rescue =>@e b))})"},
      {"a if (b..c)", "(if (refused: pwc has no flip-flops, which a range in a condition is) a _)"},
      {"redo; undef a, :+; END { }",
       "(do (refused: pwc has no `redo`) (refused: pwc has no `undef`) (refused: pwc has no `END` "
       "blocks))"},
  });
}

TEST(Parse, Definitions) {
  expect_parses({
      {"def f(a, b = a, *c, (d, e), g:, h: 1, **i, &j) end",
       "(def f {|v0 v1=v0 *v2 (targets v3 v4) g:v5 h:v6=1 **v7 &v8| _})"},
      {"def f a, b:\n a\nend", "(def f {|v0 b:v1| v0})"},
      {"def self.a=(b) end; def <=>(b) end; def end; end",
       "(do (def self.a= {|v0| _}) (def <=> {|v0| _}) (def end {_}))"},
      {"def f(a) = a * 2\ndef g = 1\nh", "(do (def f {|v0| (.* v0 2)}) (def g {1}) h)"},
      {"def f(...) g(...) end", "(def f {|*v0 **v1 &v2| (g *v0 (keywords **v1) &v2)})"},
      {"def f; yield 1; yield[0]; super; super(); ensure; a; end",
       "(def f {(begin (do (yield 1) (.[] (yield) 0) (bare-super) (super)) (ensure a))})"},
      {"private def f() end", "(private (def f {_}))"},
      {"f { |a,| }; f { |a = 1| }; f { || }; f { |_, _| }",
       "(do (f {|v0 *| _}) (f {|v0=1| _}) (f {_}) (f {|v0 v1| _}))"},
      {"[->(a) { a }, -> a, b = 1 { b }, -> {}]", "[->{|v0| v0} ->{|v0 v1=1| v1} ->{_}]"},
      {"module A; class A::B < C.new(:d)\n class << self; end end end",
       "(module A _ {(class A::B (.new C :d) {(singleton self {_})})})"},
      {"alias a b; alias :c? :+", "(do (alias a b) (alias c? +))"},
  });
}

TEST(Parse, GivenLocalsTakeTheFirstSlots) {
  Code code = code_of("c = b -1");
  code.locals = {"a", "b"};

  const Parsed parsed = parse(code);
  EXPECT_EQ(outcome(parsed, code.text), "(= v2 (.- v1 1))");
  EXPECT_EQ(std::get<0>(parsed)->top.locals, (std::vector<std::string>{"a", "b", "c"}));
}

TEST(Parse, Holes) {
  const auto with_hole = [](const std::string& before, const std::string& after) {
    Code code = code_of(before + hole_marker(7) + after);
    code.has_holes = true;
    return outcome(parse(code), code.text);
  };

  EXPECT_EQ(with_hole("'a", "b'"), "'a<hole 7>b'");
  EXPECT_EQ(with_hole("<<~A\n  ", "\nA"), "'<hole 7>\n'");
  EXPECT_EQ(with_hole("a # ", ""), "a");

  for (const char* before : {"", "a", "1", ":", ":a", "@", "\"\\", "\"\\1", "\"#@a", "\"#{"}) {
    EXPECT_EQ(with_hole(before, "\""), "bare hole 7") << before;
  }
  EXPECT_EQ(outcome("'" + hole_marker(7) + "'"), "'" + hole_marker(7) + "'");
}

TEST(Parse, NodesKnowTheirText) {
  const std::string text = "x = -a.b(1) + 2 if c";
  const Parsed parsed = parse(code_of(text));

  std::vector<std::string> spelt;
  for (const ast::Node& node : std::get<0>(parsed)->nodes) {
    spelt.push_back(text.substr(node.location.begin, node.location.end - node.location.begin));
  }

  const std::vector<std::string> expected{
      "x", "a", "1", "a.b(1)", "-a.b(1)", "2", "-a.b(1) + 2", "x = -a.b(1) + 2", "c", text};
  EXPECT_EQ(spelt, expected);
}

TEST(Erb, BecomesRubyThatWritesTheOutput) {
  EXPECT_EQ(erb_outcome(""), "_");
  EXPECT_EQ(erb_outcome("a<%= b # c %><%# d %>e"),
            "(do (__erb_text 0 1) (__erb_value b 1 13) (__erb_text 21 22))");
  EXPECT_EQ(erb_outcome("<%% a %><%= '%%>' %>"),
            "(do (__erb_text 0 2) (__erb_text 3 8) (__erb_value '%>' 8 20))");
  EXPECT_EQ(erb_outcome("<% f do |x| # c %>a<%= x %><% end %>"),
            "(f {|v0| (do (__erb_text 18 19) (__erb_value v0 19 27))})");
  EXPECT_EQ(erb_outcome("<% case a %>\n<% when 1 %>b<% end %>"),
            "(case a (when 1 (__erb_text 25 26)) _)");
}

TEST(Erb, MistakesPointIntoTheTemplate) {
  EXPECT_EQ(erb_outcome("a\n<% if b %>\nc"), "2:4 this `if` is never closed");
  EXPECT_EQ(erb_outcome("a\n<%= b + %>"), "2:7 expected a value after `+` | 2:9 `)` comes instead");
  EXPECT_TRUE(erb_outcome("a\n<%= b").starts_with("2:1 this tag is never closed"));
  EXPECT_TRUE(erb_outcome("<% a -%>").starts_with("1:6 templates have no trim mode"));
  EXPECT_TRUE(erb_outcome("<%- a %>").starts_with("1:1 templates have no trim mode"));
}

}  // namespace
}  // namespace pwc::frontend::pbc
