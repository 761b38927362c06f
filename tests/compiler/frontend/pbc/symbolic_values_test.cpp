// No symbolic value can be read as a plain one, and a scope gives the machine its state back.

#include <concepts>
#include <stdexcept>

#include <gtest/gtest.h>

#include "compiler/frontend/pbc/partial/example.h"
#include "compiler/frontend/pbc/ruby/frame.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "compiler/frontend/pbc/spans/part.h"
#include "compiler/frontend/pbc/spans/scope.h"
#include "tests/compiler/frontend/pbc/test_program.h"

#ifdef PWC_INSIDE_SPANS
#error "a target that uses pbc/spans can include its inner headers"
#endif

namespace pwc::frontend::pbc {
namespace {

template <class T>
concept IsString = std::constructible_from<std::string, T> ||
    std::convertible_to<T, std::string_view> || std::convertible_to<T, ir::Text>;

template <class T>
concept ShowsOffset = requires(T number) {
  number.offset_;
};

template <class T>
concept ShowsBytes = requires(T text) {
  text.literal_;
}

|| requires(T text) {
  text.data();
}

|| requires(T text) {
  text.begin();
}

|| requires(T text) {
  text.substr(0);
};

template <class T>
concept ShowsParts = requires(T array) {
  array.parts_;
};

template <class T>
concept OpensArrays = requires(Array& array) {
  T::parts_of(array);
};

// Each concept holds for a type that has no fence, so none of the tests below is empty.
struct Unfenced {
  int offset_;
  int parts_;

  [[maybe_unused]] static void parts_of(Array& /*array*/) {}
};

static_assert(IsString<std::string_view> && ShowsBytes<std::string_view>);
static_assert(ShowsOffset<Unfenced> && ShowsParts<Unfenced> && OpensArrays<Unfenced>);

static_assert(!std::constructible_from<std::int64_t, ir::Number> && !ShowsOffset<ir::Number>);
static_assert(std::same_as<decltype(ir::Number().constant()), std::optional<std::int64_t>>);
static_assert(std::same_as<decltype(ir::Number().addend()), ir::Number>);

static_assert(!std::constructible_from<std::string, ir::Text> && !ShowsBytes<ir::Text>);
static_assert(std::same_as<decltype(ir::Text().constant()), const std::string*>);
static_assert(!IsString<ir::Literals> && !ShowsBytes<ir::Literals>);
static_assert(!IsString<Example>);

// All that may vary in the other values is one of those two.
static_assert(std::same_as<decltype(Date::day), ir::Number>);
static_assert(std::same_as<decltype(Time::wall), ir::Number>);
static_assert(std::same_as<decltype(Time::instant), ir::Number>);
static_assert(std::same_as<decltype(Float::bits), ir::Number>);
static_assert(std::same_as<decltype(Rational::numerator), ir::Number>);

static_assert(!ShowsParts<Array> && !OpensArrays<LazyElements>);
static_assert(!std::convertible_to<spans::Part, Value>);

// A variable may hold what a loop over a span has yet to work out.
static_assert(!std::constructible_from<Value, LazyValue>);
static_assert(std::same_as<decltype(Frame::slots)::value_type, LazyValue>);
static_assert(std::same_as<decltype(Frame::last_match), LazyValue>);
static_assert(std::same_as<decltype(Machine::globals)::mapped_type, LazyValue>);
static_assert(std::same_as<decltype(Instance::variables)::value_type::second_type, LazyValue>);

class SymbolicValuesTest : public testing::Test {
 protected:
  // The array has the numbers from 1 to the day of the month.
  Array& days_so_far() {
    return spans::count(machine, 1, day, 1, [](ir::Number item) { return item; });
  }

  bool has_guards() { return machine.witness().live() != time::DaySet(test_dates); }

  TestProgram program{PWC_PROGRAMS "/array.pbc"};
  Machine machine{program.session(), time::DaySet(test_dates)};
  ir::Number day = machine.algebra().day_of_month(machine.algebra().run_day());
};

TEST_F(SymbolicValuesTest, ANumberIsPlainOnlyUnderAGuard) {
  const ir::Number later = machine.algebra().add(day, 5);

  EXPECT_EQ(later.constant(), std::nullopt);
  EXPECT_THROW(later.expect_constant(), std::logic_error);
  EXPECT_THROW(Float{later}.expect_constant(), std::logic_error);
  EXPECT_FALSE(has_guards());

  EXPECT_EQ(machine.witness().pin(later), 6);
  EXPECT_TRUE(has_guards());
}

TEST_F(SymbolicValuesTest, ATextIsPlainOnlyUnderAGuard) {
  const ir::Text text = "day " + machine.texts().digits(day);

  EXPECT_EQ(text.constant(), nullptr);
  EXPECT_THROW(text.expect_constant(), std::logic_error);
  EXPECT_FALSE(has_guards());

  EXPECT_EQ(machine.witness().pin(text), "day 1");
  EXPECT_TRUE(has_guards());
}

TEST_F(SymbolicValuesTest, ASpanHasElementsOnlyUnderAGuard) {
  Array& days = days_so_far();

  EXPECT_EQ(days.plain_items(), nullptr);
  EXPECT_TRUE(days.leading_items().empty());
  EXPECT_FALSE(spans::parts_of(days).front().element());
  EXPECT_FALSE(has_guards());

  EXPECT_EQ(days.items(machine).size(), 1U);
  EXPECT_TRUE(has_guards());
}

TEST_F(SymbolicValuesTest, AScopeGivesBackTheStateHoweverItEnds) {
  Frame outer;
  Frame inner;
  Array& older = machine.array();

  machine.state.frame = &outer;
  machine.set_last_match(older);

  const auto attempt = [&] {
    const spans::Scope scope(machine, machine.next_serial());

    machine.set_last_match({});
    machine.state.frame = &inner;
    machine.will_change(older);
  };
  EXPECT_THROW(attempt(), SpanEscape);

  EXPECT_EQ(machine.state.frame, &outer);
  EXPECT_EQ(machine.last_match().as<Array>(), &older);
  EXPECT_NO_THROW(machine.will_change(older));
}

}  // namespace
}  // namespace pwc::frontend::pbc
