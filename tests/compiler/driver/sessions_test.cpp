// What a PBC file gets and pays must not depend on which files were compiled before it.

#include <gmock/gmock.h>

#include "compiler/frontend/pbc/builtins/text/searcher.h"
#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/ruby/limits.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/standard_library.h"
#include "compiler/frontend/unit_builder.h"

namespace pwc::frontend::pbc {
namespace {

constexpr time::DateRange one_month{20089, 20119};
constexpr std::int64_t pattern_bytes = 1000;

struct OneFile {
  explicit OneFile(const std::shared_ptr<SharedCaches>& caches) { session.shared = caches; }

  template <class Work>
  std::int64_t steps_of(Work work) {
    return session.tabulator.budget().measure(work);
  }

  Value lift_over_days(Function function) {
    Call call{machine, Date{program.algebra().run_day()}, "test"};
    return lift(call, function);
  }

  project::Settings settings{.dates = one_month};
  project::Inputs inputs;
  source::Files files;
  secrets::Learnt learnt;
  Environment environment{settings, inputs, files, learnt};
  UnitBuilder unit{environment};
  ir::Program& program = unit.context().program;
  Session session{
      unit.context(), standard_library(), {program.algebra(), program.texts(), one_month}};
  Machine machine{session, time::DaySet(one_month)};
};

void use_pattern(Machine& machine) {
  strings::Searcher(machine, std::string(pattern_bytes, 'a'), 0).names();
}

TEST(Sessions, EachPayOnceForARegularExpression) {
  const auto caches = std::make_shared<SharedCaches>();

  for (int count = 0; count < 2; ++count) {
    OneFile file(caches);
    EXPECT_GE(file.steps_of([&] { use_pattern(file.machine); }), pattern_bytes);
    EXPECT_LT(file.steps_of([&] { use_pattern(file.machine); }), pattern_bytes);
  }
}

TEST(Sessions, GainNoRegularExpressionByMakingATable) {
  OneFile file(std::make_shared<SharedCaches>());
  file.lift_over_days([](Call& call) {
    use_pattern(call.machine);
    return call.self;
  });

  EXPECT_GE(file.steps_of([&] { use_pattern(file.machine); }), pattern_bytes);
}

TEST(Sessions, GetAWholeTableFromOneThatIsNearItsLimits) {
  constexpr std::size_t megabyte = std::size_t{1} << 20;
  const Function hungry = [](Call& call) {
    call.machine.reserve_bytes(0, 2 * megabyte);
    return call.self;
  };

  const auto caches = std::make_shared<SharedCaches>();
  OneFile first(caches);
  first.machine.reserve_bytes(0, limits::memory - megabyte);
  EXPECT_NO_THROW(first.lift_over_days(hungry));

  // Without a table, the date would be pinned.
  OneFile second(caches);
  EXPECT_FALSE(is_constant(second.machine, second.lift_over_days(hungry)));
}

}  // namespace
}  // namespace pwc::frontend::pbc
