#include <algorithm>
#include <utility>

#include <absl/cleanup/cleanup.h>

#include "compiler/frontend/pbc/interpreter/interpreter.h"
#include "compiler/frontend/pbc/interpreter/recorded_values.h"
#include "compiler/frontend/pbc/recovery/recovery.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/spans/while_loops.h"

namespace pwc::frontend::pbc {
namespace {

template <class Kind, class... Kinds>
concept OneOf = (std::same_as<Kind, Kinds> || ...);

template <class Kind>
concept Statement = OneOf<Kind, ast::Sequence, ast::Logical, ast::If, ast::Case, ast::While,
                          ast::For, ast::Begin, ast::Jump>;

// `$!` holds the exception while a `rescue` clause runs.
class CurrentException {
 public:
  CurrentException(Machine& machine, const Value& exception)
      : variable_(machine.globals["$!"]), outer_(std::exchange(variable_, exception)) {}

  ~CurrentException() { variable_ = outer_; }

  CurrentException(const CurrentException&) = delete;
  CurrentException& operator=(const CurrentException&) = delete;

 private:
  LazyValue& variable_;
  LazyValue outer_;
};

}  // namespace

Value Interpreter::evaluate(ast::Expr node) {
  const Recovery::ValueUse use(machine_, true);
  const Completion completion = execute(node);
  const Value value = machine_.known_value(completion.value);

  if (completion.jump) {
    throw NonLocalJump{*completion.jump, value, &frame_, node->location};
  }
  return value;
}

Completion Interpreter::execute_body(ast::Expr node) {
  try {
    const bool is_lone_statement =
        node != nullptr && !std::holds_alternative<ast::Sequence>(node->kind);
    return machine_.recovery != nullptr && is_lone_statement ? execute_recovering({&node, 1})
                                                             : execute(node);
  } catch (const NonLocalJump& jump) {
    if (jump.target != &frame_) {
      throw;
    }
    return {jump.value, jump.kind};
  }
}

Completion Interpreter::execute(ast::Expr node) {
  if (node == nullptr) {
    return {};
  }

  machine_.place = node->location;
  machine_.spend(1);
  const Machine::NestingLevel level(machine_);

  const auto visit = [&]<class Kind>(const Kind& kind) -> Completion {
    if constexpr (Statement<Kind>) {
      return execute(kind);
    } else {
      const LazyValue value = value_of(*node, kind);
      if (machine_.session().context.symbols != nullptr) {
        record_value(machine_, *node, value);
      }
      return {value};
    }
  };
  return std::visit(visit, node->kind);
}

Completion Interpreter::execute(const ast::Sequence& sequence) {
  if (machine_.recovery != nullptr) {
    return execute_recovering(sequence.statements);
  }

  Completion completion;
  for (const ast::Expr statement : sequence.statements) {
    completion = execute(statement);
    if (completion.jump) {
      break;
    }
  }
  return completion;
}

Completion Interpreter::execute_recovering(std::span<const ast::Expr> statements) {
  Completion completion;
  machine_.recovery->run_statements(frame_, statements, [&](ast::Expr statement) {
    completion = execute(statement);
    return !completion.jump;
  });
  return completion;
}

Completion Interpreter::execute(const ast::Logical& logical) {
  const Value left = evaluate(logical.left);
  if (left.is_truthy() == logical.is_and) {
    return execute(logical.right);
  }

  // An unset value that `&&` has tested is a plain nil.
  return {left.is_nil() ? Value() : left};
}

Completion Interpreter::execute(const ast::If& branch) {
  return execute(evaluate(branch.condition).is_truthy() ? branch.when_true : branch.when_false);
}

Completion Interpreter::execute(const ast::Case& choice) {
  std::optional<Value> subject;
  if (choice.subject != nullptr) {
    const bool was_in_test = std::exchange(is_in_test_, true);
    const absl::Cleanup leave_test = [&] { is_in_test_ = was_in_test; };
    subject = evaluate(choice.subject);
  }

  for (const ast::Case::When& when : choice.whens) {
    if (std::ranges::any_of(when.tests, [&](ast::Expr test) { return matches(test, subject); })) {
      return execute(when.body);
    }
  }
  return execute(choice.otherwise);
}

bool Interpreter::matches(ast::Expr test, const std::optional<Value>& subject) {
  return std::ranges::any_of(evaluate_all({test}), [&](const Value& pattern) {
    machine_.place = test->location;
    return subject ? is_case_equal(machine_, pattern, *subject) : pattern.is_truthy();
  });
}

bool Interpreter::try_as_span(const ast::While& loop) {
  const auto variable = [&](const ast::Local& local) -> LazyValue& {
    return frame_of(local).slots[local.slot];
  };
  const auto evaluate_limit = [&](ast::Expr limit) { return evaluate(limit); };
  const auto run_body = [&] { return execute_body(loop.body).jump; };

  return spans::try_while(machine_, {loop, variable, evaluate_limit, run_body});
}

Completion Interpreter::execute(const ast::While& loop) {
  if (!loop.tests_last && try_as_span(loop)) {
    return {};
  }

  for (bool skips_test = loop.tests_last;
       skips_test || evaluate(loop.condition).is_truthy() != loop.is_until; skips_test = false) {
    const Completion completion = execute_body(loop.body);

    if (completion.jump == ast::Jump::Kind::Break) {
      return {completion.value};
    }
    if (completion.jump && completion.jump != ast::Jump::Kind::Next) {
      return completion;
    }
    if (skips_test && try_as_span(loop)) {
      break;
    }
  }
  return {};
}

Completion Interpreter::execute(const ast::For& loop) {
  const Value collection = evaluate(loop.collection);

  // The body belongs to this frame, though `each` calls it.
  const auto run_body = [&](Call& call) {
    Frame* const caller = std::exchange(machine_.state.frame, &frame_);
    assign(loop.target, call.size() == 1 ? call[0] : machine_.array(call.arguments));
    const Completion completion = execute_body(loop.body);
    machine_.state.frame = caller;

    if (completion.jump && completion.jump != ast::Jump::Kind::Next) {
      throw NonLocalJump{*completion.jump, machine_.known_value(completion.value), &loop};
    }

    // What a block gives becomes a LazyValue again, so `count += 1` needs no value yet.
    Pending* pending = completion.value.pending();
    return pending != nullptr ? Value(*pending) : *completion.value.plain();
  };

  // `each` may keep the block, which must not outlive this call.
  Proc& block = machine_.native(run_body);
  const absl::Cleanup retire = [&] {
    block.native = [](Call& call) -> Value {
      call.machine.raise("LocalJumpError", "the loop is over");
    };
  };

  try {
    return {machine_.send(collection, "each", {}, &block)};
  } catch (const NonLocalJump& jump) {
    if (jump.target != &loop) {
      throw;
    }
    machine_.state.frame = &frame_;
    return jump.kind == ast::Jump::Kind::Break ? Completion{jump.value}
                                               : Completion{jump.value, jump.kind};
  }
}

Completion Interpreter::execute(const ast::Jump& jump) {
  const source::Location place = machine_.place;
  const Value value = evaluate(jump.value);

  machine_.place = place;
  return {value, jump.kind};
}

// `ensure` runs for what Ruby itself can throw, and not when the evaluation is given up.
Completion Interpreter::execute(const ast::Begin& block) {
  if (block.ensure == nullptr) {
    return execute_rescued(block);
  }

  Completion completion;
  std::exception_ptr pending;
  try {
    completion = execute_rescued(block);
  } catch (const RubyError&) {
    pending = std::current_exception();
  } catch (const NonLocalJump&) {
    pending = std::current_exception();
  }

  const Completion last = execute(block.ensure);
  if (!last.jump && pending) {
    std::rethrow_exception(pending);
  }
  return last.jump ? last : completion;
}

Completion Interpreter::execute_rescued(const ast::Begin& block) {
  const auto clause_for = [&](const Value& exception) {
    return std::ranges::find_if(block.rescues,
                                [&](const auto& clause) { return rescues(clause, exception); });
  };

  while (true) {
    Completion completion;
    std::optional<RubyError> error;
    try {
      const Recovery::Rescuer rescuer(machine_, [&](const Value& exception) {
        return clause_for(exception) != block.rescues.end();
      });
      completion = execute(block.body);
    } catch (RubyError& raised) {
      error = std::move(raised);
    }

    if (!error) {
      return completion.jump || block.otherwise == nullptr ? completion : execute(block.otherwise);
    }

    const auto clause = clause_for(error->exception);
    if (clause == block.rescues.end()) {
      throw RubyError(std::move(*error));
    }

    completion = execute_rescue(*clause, error->exception);
    if (completion.jump != ast::Jump::Kind::Retry) {
      return completion;
    }
  }
}

Completion Interpreter::execute_rescue(const ast::Begin::Rescue& clause, const Value& exception) {
  const CurrentException current(machine_, exception);
  assign(clause.target, exception);
  return execute_body(clause.body);
}

bool Interpreter::rescues(const ast::Begin::Rescue& clause, const Value& exception) {
  if (clause.classes.empty()) {
    return machine_.is_a(exception, machine_.builtin_class("StandardError"));
  }
  return std::ranges::any_of(clause.classes,
                             [&](ast::Expr type) { return matches(type, exception); });
}

}  // namespace pwc::frontend::pbc
