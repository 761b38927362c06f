// The syntax tree of a PBC file has no sugar: `unless` is an `If`, `a + b` and `a[i]` are calls, a
// heredoc is a `String`, and each local variable has been given its slot.

#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <variant>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/source/location.h"

namespace pwc::frontend::pbc::ast {

struct Node;

// An expression is null where the source has nothing, as for a missing `else` or an empty body.
using Expr = const Node*;

// Literals.

struct Nil {};

struct Self {};

struct Boolean {
  bool value = false;
};

struct Integer {
  std::int64_t value = 0;
};

struct Float {
  double value = 0;
};

// The fraction is in lowest terms.
struct Rational {
  std::int64_t numerator = 0;
  std::int64_t denominator = 1;
};

// `Code::has_holes` says what a hole is.
struct Hole {
  std::size_t index = 0;
};

struct String {
  // Escapes are decoded.
  std::vector<std::variant<std::string, Expr, Hole>> parts;
};

struct Symbol {
  String name;
};

struct Regexp {
  // Escapes are as written, but for those of the delimiter and of line ends.
  String source;

  // The options are as `Regexp.new` takes them: 1 for `i`, 2 for `x`, 4 for `m`.
  int options = 0;
};

struct Array {
  std::vector<Expr> elements;
};

struct Hash {
  // `**value` has no key.
  struct Pair {
    Expr key = nullptr;
    Expr value = nullptr;
  };

  std::vector<Pair> pairs;

  // Keywords are written without braces, at the end of an argument list.
  bool is_keywords = false;
};

struct Range {
  Expr first = nullptr;
  Expr last = nullptr;
  bool excludes_end = false;
};

// A splat is `*operand`, among elements, arguments, targets and the tests of `when` and `rescue`.
struct Splat {
  Expr operand = nullptr;
};

// Variables. Their names keep their sigils.

struct Local {
  // This many blocks lie between the use and the scope that holds the variable.
  std::uint32_t depth = 0;
  std::uint32_t slot = 0;
};

struct InstanceVariable {
  std::string name;
};

struct ClassVariable {
  std::string name;
};

// `$1`, `$~` and the like are globals too.
struct Global {
  std::string name;
};

// A constant is written as `name`, `owner::name` or `::name`.
struct Constant {
  Expr owner = nullptr;
  std::string name;
  bool is_top_level = false;
};

// Functions and calls.

struct Parameter {
  enum class Kind : std::uint8_t { Required, Optional, Rest, Keyword, KeywordRest, Block };

  Kind kind = Kind::Required;
  std::string name;

  // The target is a `Local`, or `Targets` for `(a, b)`. It is null for a bare `*` or `**`; `|a,|`
  // ends in such a rest.
  Expr target = nullptr;

  // A keyword without a default is required.
  Expr default_value = nullptr;
};

// A function is code with a scope of its own: a file, a block, a method or the body of a class.
// Only a block or a lambda sees the scopes around it. `_1` and `_2` appear as required parameters.
struct Function {
  std::vector<Parameter> parameters;
  Expr body = nullptr;

  // Each slot has its name here.
  std::vector<std::string> locals;

  source::Location location;
};

struct Arguments {
  std::vector<Expr> values;

  // A call has at most one of `&value` and a written block.
  Expr block_value = nullptr;
  const Function* block = nullptr;
};

// Operators have the names of their methods: `+`, `-@`, `!`, `!=`, `[]`.
struct Call {
  Expr receiver = nullptr;
  std::string name;
  source::Location name_location;
  Arguments arguments;

  // A call that is written with `&.` skips nil.
  bool skips_nil = false;

  // A bare call is a word alone, which could as well be a misspelt variable.
  bool is_bare = false;
};

struct Super {
  Arguments arguments;

  // Without arguments or parentheses, `super` passes on the method's own.
  bool is_bare = false;
};

struct Yield {
  std::vector<Expr> values;
};

struct Lambda {
  const Function* function = nullptr;
};

// Assignments. A target is a variable, a constant, `Targets`, or the `Call` that would read it.

// Several targets are written as in `a, (b, c), *d`.
struct Targets {
  std::vector<Expr> targets;
};

// Several values on the right are one `Array`.
struct Assign {
  Expr target = nullptr;
  Expr value = nullptr;
};

struct OperatorAssign {
  Expr target = nullptr;

  // The operation is written without the `=`, as in `+`, `<<`, `||` and `&&`.
  std::string operation;

  Expr value = nullptr;
};

// `/(?<year>\d+)/ =~ text` sets a local for each named group.
struct MatchAssign {
  struct Group {
    std::string name;
    Expr local = nullptr;
  };

  Expr match = nullptr;
  std::vector<Group> groups;
};

// Control flow.

struct Sequence {
  std::vector<Expr> statements;
};

struct Logical {
  bool is_and = false;
  Expr left = nullptr;
  Expr right = nullptr;
};

struct Defined {
  Expr operand = nullptr;
};

struct If {
  Expr condition = nullptr;
  Expr when_true = nullptr;
  Expr when_false = nullptr;
};

struct Case {
  struct When {
    std::vector<Expr> tests;
    Expr body = nullptr;
  };

  Expr subject = nullptr;
  std::vector<When> whens;
  Expr otherwise = nullptr;
};

struct While {
  Expr condition = nullptr;
  Expr body = nullptr;
  bool is_until = false;

  // `begin ... end while` runs its body before the first test.
  bool tests_last = false;
};

// The variables of a `for` belong to the scope around it.
struct For {
  Expr target = nullptr;
  Expr collection = nullptr;
  Expr body = nullptr;
};

// The node also stands for `a rescue b`, and for the clauses at the end of a method or a `do`
// block.
struct Begin {
  struct Rescue {
    std::vector<Expr> classes;
    Expr target = nullptr;
    Expr body = nullptr;
  };

  Expr body = nullptr;
  std::vector<Rescue> rescues;
  Expr otherwise = nullptr;
  Expr ensure = nullptr;
};

// Several values are one `Array`.
struct Jump {
  enum class Kind : std::uint8_t { Return, Break, Next, Retry };

  Kind kind = Kind::Return;
  Expr value = nullptr;
};

// Definitions.

// A method is defined by `def name`, or by `def owner.name`.
struct Def {
  Expr owner = nullptr;
  std::string name;
  const Function* function = nullptr;
};

struct ClassDef {
  Constant name;
  Expr superclass = nullptr;
  const Function* body = nullptr;
  bool is_module = false;
};

// The node stands for `class << owner`.
struct SingletonDef {
  Expr owner = nullptr;
  const Function* body = nullptr;
};

struct Alias {
  std::string new_name;
  std::string old_name;
};

// The node stands for `__FILE__`.
struct FileName {};

// The node stands for Ruby that pwc does not have, such as backticks. Reaching it is an error.
struct Refused {
  std::string message;
  std::string help;
};

// The node stands for the text at its location, which has one of the tree's mistakes.
struct Broken {};

struct Node {
  source::Location location;
  std::variant<Nil, Self, Boolean, Integer, Float, Rational, String, Symbol, Regexp, Array, Hash,
               Range, Splat, Local, InstanceVariable, ClassVariable, Global, Constant, Call, Super,
               Yield, Lambda, Targets, Assign, OperatorAssign, MatchAssign, Sequence, Logical,
               Defined, If, Case, While, For, Begin, Jump, Def, ClassDef, SingletonDef, Alias,
               FileName, Refused, Broken>
      kind;
};

// The tree owns the nodes. Moving it keeps them in place.
struct Tree {
  Function top;
  std::deque<Node> nodes;
  std::deque<Function> functions;

  // These are warnings, unless the parse has gone on after syntax errors.
  std::vector<diagnostics::Diagnostic> mistakes;
};

}  // namespace pwc::frontend::pbc::ast
