#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/ruby/frame.h"
#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/syntax/ast.h"

namespace pwc::frontend::pbc {

// A completion says how a statement ended. Most jumps stand in statements, and so need no C++
// exception.
struct Completion {
  LazyValue value;
  std::optional<ast::Jump::Kind> jump;
};

// An interpreter walks the tree of one frame. Each heading below has a file of its name.
class Interpreter {
 public:
  Interpreter(Machine& machine, Frame& frame) : machine_(machine), frame_(frame) {}

  Machine& machine() const { return machine_; }

  // A null node gives nil. A jump in the node is thrown.
  Value evaluate(ast::Expr node);

  // Every jump that is meant for this frame comes back as the completion.
  Completion execute_body(ast::Expr node);

  void assign(ast::Expr target, const Value& value);

  // A value gives several targets its elements, or else itself.
  std::vector<Value> destructure(const Value& value);

 private:
  using Node = ast::Node;

  // Statements.
  Completion execute(ast::Expr node);
  Completion execute(const ast::Sequence& sequence);
  Completion execute(const ast::Logical& logical);
  Completion execute(const ast::If& branch);
  Completion execute(const ast::Case& choice);
  Completion execute(const ast::While& loop);
  Completion execute(const ast::For& loop);
  Completion execute(const ast::Begin& block);
  Completion execute(const ast::Jump& jump);
  Completion execute_recovering(std::span<const ast::Expr> statements);
  Completion execute_rescued(const ast::Begin& block);
  Completion execute_rescue(const ast::Begin::Rescue& clause, const Value& exception);
  bool try_as_span(const ast::While& loop);
  bool matches(ast::Expr test, const std::optional<Value>& subject);
  bool rescues(const ast::Begin::Rescue& clause, const Value& exception);

  // Literals.
  Value value_of(const Node& node, const ast::Nil& literal);
  Value value_of(const Node& node, const ast::Self& self);
  Value value_of(const Node& node, const ast::Boolean& literal);
  Value value_of(const Node& node, const ast::Integer& literal);
  Value value_of(const Node& node, const ast::Float& literal);
  Value value_of(const Node& node, const ast::Rational& literal);
  Value value_of(const Node& node, const ast::String& literal);
  Value value_of(const Node& node, const ast::Symbol& literal);
  Value value_of(const Node& node, const ast::Regexp& literal);
  Value value_of(const Node& node, const ast::Array& literal);
  Value value_of(const Node& node, const ast::Hash& literal);
  Value value_of(const Node& node, const ast::Range& literal);
  Value value_of(const Node& node, const ast::Splat& many);
  Value value_of(const Node& node, const ast::FileName& name);
  Value value_of(const Node& node, const ast::Refused& refused);
  Value value_of(const Node& node, const ast::Broken& broken);
  ir::Text interpolate(const ast::String& literal);
  Array& splat(ast::Expr operand);
  std::vector<Value> evaluate_all(const std::vector<ast::Expr>& nodes);

  // Variables.
  LazyValue value_of(const Node& node, const ast::Local& local);
  Value value_of(const Node& node, const ast::InstanceVariable& variable);
  Value value_of(const Node& node, const ast::ClassVariable& variable);
  LazyValue value_of(const Node& node, const ast::Global& global);
  Value value_of(const Node& node, const ast::Constant& constant);
  Value value_of(const Node& node, const ast::Defined& query);
  void check_doubt(const std::string& name) const;
  Frame& frame_of(const ast::Local& local) const;
  Class& holder_of(const ast::ClassVariable& variable) const;
  Class& owner_of(const ast::Constant& constant);
  bool is_defined(const ast::Constant& constant);
  bool is_defined(const ast::Call& call);
  const char* describe(ast::Expr node);

  // Assignments.
  Value value_of(const Node& node, const ast::Targets& targets);
  LazyValue value_of(const Node& node, const ast::Assign& assignment);
  LazyValue value_of(const Node& node, const ast::OperatorAssign& assignment);
  Value value_of(const Node& node, const ast::MatchAssign& assignment);
  std::optional<LazyValue> add_to_running_total(const ast::Call& sum);
  LazyValue* outside_slot(ast::Expr variable);
  std::optional<LazyValue> accumulate(ast::Expr variable, std::string_view operation,
                                      ast::Expr more);
  void assign_global(const ast::Global& global, const Value& value);
  void assign_all(const ast::Targets& targets, const Value& value);
  void assign_attribute(const Node& node, Call reader, const Value& value);
  std::optional<Value> updated(const Node& node, const ast::OperatorAssign& assignment,
                               const Value& old_value);

  // Calls.
  LazyValue value_of(const Node& node, const ast::Call& written);
  Value value_of(const Node& node, const ast::Super& written);
  Value value_of(const Node& node, const ast::Yield& yield);
  Value value_of(const Node& node, const ast::Lambda& lambda);
  Call prepare(const Value& receiver, std::string_view name, const std::vector<ast::Expr>& values);
  Value finish(Call& call, const ast::Arguments& arguments, source::Location place,
               const std::function<Value(Call&)>& send);
  void pass_on_parameters(const Frame& method, Call& call);
  Proc& make_proc(const ast::Function& function);

  // Definitions.
  Value value_of(const Node& node, const ast::Def& definition);
  Value value_of(const Node& node, const ast::ClassDef& definition);
  Value value_of(const Node& node, const ast::SingletonDef& definition);
  Value value_of(const Node& node, const ast::Alias& alias);
  Class& open_class(const Node& node, const ast::ClassDef& definition);
  Class& class_for(const Definee& definee);
  Value run_class_body(Class& type, const ast::Function& body);

  Machine& machine_;
  Frame& frame_;

  // The flag is set within the operands of a comparison, a predicate or a `case`, where a variable
  // that is not set may be converted, as in `ENV['MODE'].to_s.empty?`.
  bool is_in_test_ = false;
};

}  // namespace pwc::frontend::pbc
