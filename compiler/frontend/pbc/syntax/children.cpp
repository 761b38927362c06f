#include "compiler/frontend/pbc/syntax/children.h"

namespace pwc::frontend::pbc::ast {
namespace {

struct ChildVisitor {
  const std::function<void(Expr)>& visit_node;
  const std::function<void(const Function&)>& visit_function;

  void visit_all(const auto&... parts) const { (visit(parts), ...); }

  void visit(Expr node) const {
    if (node != nullptr) {
      visit_node(node);
    }
  }

  void visit(const Function* function) const {
    if (function != nullptr) {
      visit_function(*function);
    }
  }

  template <class T>
  void visit(const std::vector<T>& parts) const {
    for (const T& part : parts) {
      visit(part);
    }
  }

  template <class... Kinds>
  void visit(const std::variant<Kinds...>& part) const {
    std::visit([this](const auto& kind) { this->visit(kind); }, part);
  }

  // The other kinds of nodes have no children.
  void visit(const auto& /*leaf*/) const {}

  void visit(const String& it) const { visit(it.parts); }

  void visit(const Symbol& it) const { visit(it.name); }

  void visit(const Regexp& it) const { visit(it.source); }

  void visit(const Array& it) const { visit(it.elements); }

  void visit(const Hash::Pair& it) const { visit_all(it.key, it.value); }

  void visit(const Hash& it) const { visit(it.pairs); }

  void visit(const Range& it) const { visit_all(it.first, it.last); }

  void visit(const Splat& it) const { visit(it.operand); }

  void visit(const Constant& it) const { visit(it.owner); }

  void visit(const Arguments& it) const { visit_all(it.values, it.block_value, it.block); }

  void visit(const Call& it) const { visit_all(it.receiver, it.arguments); }

  void visit(const Super& it) const { visit(it.arguments); }

  void visit(const Yield& it) const { visit(it.values); }

  void visit(const Lambda& it) const { visit(it.function); }

  void visit(const Targets& it) const { visit(it.targets); }

  void visit(const Assign& it) const { visit_all(it.target, it.value); }

  void visit(const OperatorAssign& it) const { visit_all(it.target, it.value); }

  void visit(const MatchAssign& it) const { visit(it.match); }

  void visit(const Sequence& it) const { visit(it.statements); }

  void visit(const Logical& it) const { visit_all(it.left, it.right); }

  void visit(const Defined& it) const { visit(it.operand); }

  void visit(const If& it) const { visit_all(it.condition, it.when_true, it.when_false); }

  void visit(const Case::When& it) const { visit_all(it.tests, it.body); }

  void visit(const Case& it) const { visit_all(it.subject, it.whens, it.otherwise); }

  void visit(const While& it) const { visit_all(it.condition, it.body); }

  void visit(const For& it) const { visit_all(it.target, it.collection, it.body); }

  void visit(const Begin::Rescue& it) const { visit_all(it.classes, it.target, it.body); }

  void visit(const Begin& it) const { visit_all(it.body, it.rescues, it.otherwise, it.ensure); }

  void visit(const Jump& it) const { visit(it.value); }

  void visit(const Def& it) const { visit_all(it.owner, it.function); }

  void visit(const ClassDef& it) const { visit_all(it.name, it.superclass, it.body); }

  void visit(const SingletonDef& it) const { visit_all(it.owner, it.body); }
};

}  // namespace

void for_each_child(const Node& node, const std::function<void(Expr)>& visit_node,
                    const std::function<void(const Function&)>& visit_function) {
  ChildVisitor{visit_node, visit_function}.visit(node.kind);
}

}  // namespace pwc::frontend::pbc::ast
