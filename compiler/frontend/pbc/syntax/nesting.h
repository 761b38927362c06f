#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/syntax/code.h"
#include "compiler/frontend/pbc/syntax/mistake.h"

namespace pwc::frontend::pbc::syntax {

enum class Construct : std::uint8_t {
  // These hold statements.
  File,
  Group,
  Interpolation,
  BraceBlock,
  DoBlock,
  Control,
  Definition,

  // These are what follows `while`, `for` and `class A <`, up to `do`, `in` or the end of the line.
  LoopHeader,
  ForVariables,
  ClassHeader,

  // These are lists in brackets.
  Arguments,
  Index,
  Array,
  Hash,
  Parameters,
  BlockParameters,

  // These end without a bracket. A command is a call without parentheses.
  BareParameters,
  Command,
  JumpValue,
  EndlessDefinition,

  // These run from `?` to `:`, and from `->` to the body.
  Ternary,
  Lambda,
};

// A clause is what the lexer has seen of the statement or argument that it is in.
struct Clause {
  // Ruby takes a call without parentheses only at the start, and as an assignment's value.
  bool allows_command = true;

  bool has_assignment = false;

  // A comma or a `*` came before any assignment, so a `=` would assign to several targets.
  bool is_list = false;

  // Such a `=` would turn these tokens into variables.
  std::vector<std::size_t> targets;
};

struct Frame {
  Construct construct = Construct::File;
  Place opener;

  // This is the index of the opening token.
  std::size_t token = 0;

  Clause clause;

  bool holds_statements() const { return construct <= Construct::ClassHeader; }

  bool holds_parameters() const;

  // The result is empty if the construct has no closer.
  std::string_view closer() const;
};

// The open constructs are kept on a stack, innermost last.
class Nesting {
 public:
  explicit Nesting(const Code& code);

  std::size_t depth() const { return frames_.size(); }

  Frame& top() { return frames_.back(); }

  const Frame& top() const { return frames_.back(); }

  bool is_in(Construct construct) const { return top().construct == construct; }

  void push(Construct construct, Place opener, std::size_t token);
  Frame pop();

  // The innermost construct is popped. It is a mistake if the text at that place is not its closer.
  Frame close(Place closer);

  // The lexer calls this at the end of the code.
  [[noreturn]] void fail_unclosed(Place end) const;

 private:
  std::string_view text(Place place) const;
  Mistake unclosed(Place closer) const;
  Mistake stray(Place closer) const;
  bool closes_outer(std::string_view closer) const;

  const Code& code_;
  std::vector<Frame> frames_;
};

}  // namespace pwc::frontend::pbc::syntax
