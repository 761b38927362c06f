#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/frontend/pbc/syntax/ast.h"
#include "compiler/frontend/pbc/syntax/code.h"

namespace pwc::frontend::pbc::syntax {

// The tree needs to know only this much of a scope.
struct Scope {
  // Each slot has its name here.
  std::vector<std::string> locals;

  // These are the slots of `_1`, `_2` and so on.
  std::vector<std::uint32_t> numbered;
};

// In Ruby a name is a local variable from the point where the text assigns to it. That changes how
// what follows the name is read, so the lexer keeps track of them.
class Scopes {
 public:
  enum class Kind : std::uint8_t { Closed, Block };

  explicit Scopes(std::vector<Scope>& all) : all_(all) {}

  // The code's own scope is the first among all. The names must outlive the scopes.
  void open_top(const Code& code);

  // The result is the new scope's index among all.
  std::uint32_t open(Kind kind);
  void close();

  // A block with parameters has no `_1`.
  void note_parameters() { open_.back().takes_numbered = false; }

  std::optional<ast::Local> find(std::string_view name);
  bool is_in_innermost(std::string_view name) const;

  // The result is the variable that an assignment to the name sets.
  ast::Local assign(std::string_view name);

  // The variable is new, and hides any in the scopes around.
  ast::Local add(std::string_view name);

 private:
  struct Open {
    std::uint32_t index = 0;
    Kind kind = Kind::Closed;
    bool takes_numbered = false;
    std::unordered_map<std::string_view, std::uint32_t> slots;
  };

  ast::Local numbered(std::size_t number);

  std::vector<Scope>& all_;
  std::vector<Open> open_;
};

}  // namespace pwc::frontend::pbc::syntax
