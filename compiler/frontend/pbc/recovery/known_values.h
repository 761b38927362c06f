// Code that is not run still tells something of its values: its variables may have them already,
// and its strings give patterns of names.

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/frontend/pbc/recovery/effects.h"
#include "compiler/frontend/pbc/recovery/name_patterns.h"

namespace pwc::frontend::pbc {

class KnownValues {
 public:
  // The code that is being looked at may lie in functions that have no frames. A pattern is kept
  // for each of their variables whose value is known, innermost function last.
  struct Scope {
    Frame* frame = nullptr;
    std::vector<std::vector<NamePatterns>> functions;
  };

  KnownValues(const Surroundings& surroundings, const Effects& effects)
      : scope{surroundings.frame}, surroundings_(surroundings), effects_(effects) {}

  // A local variable has at most one of these two.
  NamePatterns* patterns_kept_for(const ast::Local& local);
  LazyValue* slot_of(const ast::Local& local) const;

  // Only a variable has a value here, and only until the statement may have changed it.
  std::optional<Value> value_of(const ast::Node& node) const;

  // The node gives a name, or a list of them.
  NamePatterns patterns_for(ast::Expr node);
  NamePatterns patterns_for_all(std::span<const ast::Expr> nodes);

  Scope scope;

 private:
  static NamePatterns patterns_for_kind(const auto& /*kind*/) { return {"*"}; }

  static NamePatterns patterns_for_kind(const ast::Global& global);
  NamePatterns patterns_for_kind(const ast::Local& local);
  NamePatterns patterns_for_kind(const ast::Array& list);
  NamePatterns patterns_for_kind(const ast::Symbol& symbol);
  NamePatterns patterns_for_kind(const ast::String& string);
  NamePatterns patterns_for_kind(const ast::Call& call);

  const Surroundings& surroundings_;
  const Effects& effects_;
};

}  // namespace pwc::frontend::pbc
