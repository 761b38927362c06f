#include "compiler/frontend/pbc/spans/progression.h"

#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "compiler/frontend/pbc/spans/loops.h"

namespace pwc::frontend::pbc::spans {

ir::Number size_of(Machine& machine, const Progression& progression) {
  ir::Algebra& algebra = machine.algebra();

  const bool is_rising = progression.step > 0;
  const ir::Number distance = is_rising ? algebra.subtract(progression.last, progression.first)
                                        : algebra.subtract(progression.first, progression.last);
  const ir::Number steps =
      algebra.divide(distance, is_rising ? progression.step : -progression.step);

  const ir::Number size = algebra.add(steps, 1);
  return machine.witness().bounds(size).low >= 0 ? size : algebra.maximum(size, 0);
}

Array& elements_of(Machine& machine, const Progression& progression) {
  return count(machine, progression.first, progression.last, progression.step,
               [&](ir::Number number) { return progression.element(number); });
}

Progression head_of(Machine& machine, Progression progression, ir::Number limit) {
  ir::Algebra& algebra = machine.algebra();

  const ir::Number size = algebra.minimum(size_of(machine, progression), limit);
  progression.last =
      algebra.add(progression.first, algebra.multiply(algebra.subtract(size, 1), progression.step));
  return progression;
}

void walk(Machine& machine, const Progression& progression, Proc& block) {
  const auto yield = [&](ir::Number number) {
    call_for_effect(machine, block, {progression.element(number)});
  };
  if (try_counting(machine, progression.first, progression.last, progression.step, yield)) {
    return;
  }

  const std::int64_t size = machine.witness().pin(size_of(machine, progression));

  for (std::int64_t index = 0; index < size; ++index) {
    machine.spend(1);
    yield(machine.algebra().add(progression.first, index * progression.step));
  }
}

Progression reversed(Machine& machine, const Progression& progression) {
  ir::Algebra& algebra = machine.algebra();

  if (progression.step == 1 || progression.step == -1) {
    return {progression.last, progression.first, -progression.step, progression.is_of_dates};
  }

  const ir::Number steps = algebra.subtract(size_of(machine, progression), 1);
  const ir::Number last = algebra.add(progression.first, algebra.multiply(steps, progression.step));
  return {last, progression.first, -progression.step, progression.is_of_dates};
}

}  // namespace pwc::frontend::pbc::spans
