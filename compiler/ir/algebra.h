#pragma once

#include <cstdint>
#include <memory>

#include "compiler/ir/number.h"
#include "runtime/plan/expression.h"

namespace pwc::ir {

class Nodes;

// The algebra builds numbers in a canonical form: constants fold, and an expression is stored once.
// So two ways to write the same shift give the same id. `plan::Op` says what each operation means.
class Algebra {
 public:
  // `dates` bounds the variable `RunDay`.
  Algebra(plan::Expressions& expressions, time::DateRange dates);
  ~Algebra();

  Number run_day();
  Number run_time();
  Number run_number();
  Number actual_time();
  Number item();

  Number add(Number left, Number right);
  Number subtract(Number left, Number right);
  Number multiply(Number left, Number right);
  Number divide(Number left, Number right);
  Number modulo(Number left, Number right);
  Number minimum(Number left, Number right);
  Number maximum(Number left, Number right);
  Number less(Number left, Number right);
  Number equal(Number left, Number right);

  Number year(Number day);
  Number month(Number day);
  Number day_of_month(Number day);
  Number day_of_year(Number day);
  Number weekday(Number day);
  Number month_start(Number day);
  Number month_end(Number day);
  Number add_months(Number day, Number months);

  Number day_of(Number wall);
  Number hour(Number wall);
  Number minute(Number wall);
  Number second(Number wall);

  // Nothing is checked: month 13 is next January, and 30 February is in March.
  Number make_day(Number year, Number month, Number day);

  Number lookup(plan::Table table, Number argument);
  Number to_wall(const time::Zone& zone, Number instant);
  Number to_instant(const time::Zone& zone, Number wall);
  Number instance_at(const time::Recurrence& recurrence, Number index);
  Number instance_index(const time::Recurrence& recurrence, Number instant);

  // The result is the same number with `value` in the place of `Item`.
  Number with_item(Number number, Number value);

  Bounds bounds(Number number) const;
  Variables variables(Number number) const;

  // The cost is the number of operations that one evaluation performs.
  std::int64_t cost(Number number) const;

  std::int64_t evaluate(Number number, const plan::Moment& moment) const;

  // A number matches if it is `op` of something, its offset aside. The result is then its node.
  std::optional<plan::Node> match(Number number, plan::Op op) const;

  // The number must not be a constant. Its addend is left aside.
  plan::Node node_of(Number number) const;

  plan::NumberId store(Number number);
  Number load(plan::NumberId id) const;

  plan::RecurrenceId store(const time::Recurrence& recurrence);

  const plan::Expressions& expressions() const { return expressions_; }

 private:
  friend class Importer;

  static Number shifted(Number number, std::int64_t by);

  // The operation is folded when its operands are constant or its bounds meet, and else stored.
  Number make(plan::Op op, Number left, Number right = 0, std::int64_t entry = 0);
  Number rebuild(const plan::Node& node, Number left, Number right);

  // A scaled number is split up as `term * factor + number.addend()`.
  struct Scaled {
    Number term;
    std::int64_t factor;
  };

  Scaled as_scaled(Number number) const;

  // If `day` is one of the first 28 days of the month of some other day, the result is that other
  // day. Otherwise it is `day`.
  Number same_month(Number day) const;

  plan::Expressions& expressions_;
  std::unique_ptr<Nodes> nodes_;
};

}  // namespace pwc::ir
