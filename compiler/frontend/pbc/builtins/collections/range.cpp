#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/builtins/collections/progressions.h"
#include "compiler/frontend/pbc/builtins/numbers/exact.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::collections {
namespace {

Value range_new(Call& call) {
  Machine& machine = call.machine;

  if (!call[0].is_nil() && !call[1].is_nil() && !order_of(machine, call[0], call[1])) {
    machine.raise("ArgumentError", "bad value for range");
  }
  return machine.make<Range>(call[0], call[1], call[2].is_truthy());
}

Value range_copy(Call& call) {
  const auto& range = call.receiver<Range>();
  return call.machine.make<Range>(range.first, range.last, range.excludes_end);
}

Value range_is_frozen(Call& /*call*/) {
  return true;
}

Value range_begin(Call& call) {
  return call.receiver<Range>().first;
}

Value range_end(Call& call) {
  return call.receiver<Range>().last;
}

Value range_excludes_end(Call& call) {
  return call.receiver<Range>().excludes_end;
}

Value range_to_s(Call& call) {
  Machine& machine = call.machine;
  const auto& range = call.receiver<Range>();

  const bool is_unbounded = range.first.is_nil() && range.last.is_nil();
  const auto show = [&](const Value& end) {
    const bool is_inspected = call.name == "inspect" && (is_unbounded || !end.is_nil());
    return is_inspected ? inspect(machine, end) : to_text(machine, end);
  };

  const ir::Text start = show(range.first) + (range.excludes_end ? "..." : "..");
  return machine.string(start + show(range.last));
}

// ActiveSupport has one format for a range, `:db`.
Value range_in_format(Call& call) {
  Machine& machine = call.machine;
  if (!is_equal(machine, call[0], machine.symbol("db"))) {
    return range_to_s(call);
  }

  const auto show = [&](const Value& end) {
    const bool is_moment = end.is<Date>() || end.is<Time>();
    return to_text(machine, is_moment ? machine.send(end, "to_s", {call[0]}) : end);
  };
  const auto& range = call.receiver<Range>();
  return machine.string("BETWEEN '" + show(range.first) + "' AND '" + show(range.last) + "'");
}

Value range_equal(Call& call) {
  const auto& range = call.receiver<Range>();
  const auto* other = call[0].as<Range>();
  const auto are_alike = call.name == "eql?" ? is_same_key : is_equal;

  return other != nullptr && range.excludes_end == other->excludes_end &&
         are_alike(call.machine, range.first, other->first) &&
         are_alike(call.machine, range.last, other->last);
}

// Two values that cannot be compared are not in order.
bool are_in_order(Machine& machine, const Value& left, const Value& right, bool must_differ) {
  const std::optional<ir::Number> order = order_of(machine, left, right);
  return order && machine.witness().less(*order, must_differ ? 0 : 1);
}

bool covers_value(Machine& machine, const Range& range, const Value& value) {
  return (range.first.is_nil() || are_in_order(machine, range.first, value, false)) &&
         (range.last.is_nil() || are_in_order(machine, value, range.last, range.excludes_end));
}

bool is_empty_range(Machine& machine, const Range& range) {
  return !range.first.is_nil() && !range.last.is_nil() &&
         !are_in_order(machine, range.first, range.last, range.excludes_end);
}

bool covers_range(Machine& machine, const Range& range, Range& inner) {
  const bool starts_inside =
      inner.first.is_nil() ? range.first.is_nil() : covers_value(machine, range, inner.first);
  if (!starts_inside || is_empty_range(machine, inner)) {
    return false;
  }

  const bool must_end_sooner = range.excludes_end && !inner.excludes_end;
  if (range.last.is_nil()) {
    return !inner.last.is_nil() || !must_end_sooner;
  }
  if (inner.last.is_nil()) {
    return false;
  }
  if (are_in_order(machine, inner.last, range.last, must_end_sooner)) {
    return true;
  }

  // What it stops short of is outside, but its last element need not be.
  const bool has_last_element = inner.excludes_end && !range.excludes_end &&
                                machine.responds_to(inner.first, "succ") &&
                                (!numbers::is_number(inner.last) || inner.last.is<Integer>());
  return has_last_element && are_in_order(machine, machine.send(inner, "max"), range.last, false);
}

Value range_case_equal(Call& call) {
  return covers_value(call.machine, call.receiver<Range>(), call[0]);
}

Value range_cover(Call& call) {
  if (auto* inner = call[0].as<Range>()) {
    return covers_range(call.machine, call.receiver<Range>(), *inner);
  }
  return range_case_equal(call);
}

// The layout is the text with a 0 for each of its digits.
std::string digit_layout(Machine& machine, const ir::Text& text) {
  const ir::Text fixed = with_fixed_widths(machine.witness(), text);

  std::string layout;
  for (std::size_t index = 0; index < fixed.holes().size(); ++index) {
    layout += fixed.literal_before(index);
    layout.append(std::get<plan::Digits>(fixed.holes()[index].piece).width, '0');
  }
  layout += fixed.literal_before(fixed.holes().size());

  machine.spend(std::ssize(layout) / 16);
  std::ranges::replace_if(
      layout, [](char byte) { return byte >= '0' && byte <= '9'; }, '0');
  return layout;
}

// `succ` counts through strings of such a layout like an odometer, as it does for dates.
bool is_odometer(const std::string& layout) {
  return layout.starts_with('0') && layout.find_first_not_of("0-/:._ ") == std::string::npos;
}

bool has_element(Machine& machine, const Value& range, const Value& value) {
  return each_until(machine, range, [&](const Element& element) {
    return is_equal(machine, element.value, value);
  });
}

bool includes_string(Machine& machine, Range& range, const Value& value) {
  if (!value.is<String>()) {
    return false;
  }
  if (range.first.is_nil() || range.last.is_nil()) {
    return covers_value(machine, range, value);
  }

  const std::string layout = digit_layout(machine, expect_text(machine, range.first));
  if (is_odometer(layout) && layout == digit_layout(machine, expect_text(machine, range.last))) {
    return layout == digit_layout(machine, value.as<String>()->text) &&
           covers_value(machine, range, value);
  }
  return has_element(machine, range, value);
}

Value range_include(Call& call) {
  Machine& machine = call.machine;
  auto& range = call.receiver<Range>();

  const auto is_continuous = [](const Value& end) {
    return numbers::is_number(end) ||
           (end.is<Time>() && end.as<Time>()->kind != Time::Kind::DateTime);
  };
  if (is_continuous(range.first) || is_continuous(range.last)) {
    return covers_value(machine, range, call[0]);
  }

  if (range.first.is<String>() || range.last.is<String>()) {
    return includes_string(machine, range, call[0]);
  }
  if (range.first.is<Date>() && !call[0].is<Time>() && !numbers::is_number(call[0])) {
    return covers_value(machine, range, call[0]);
  }
  return has_element(machine, range, call[0]);
}

// The call is passed on to Enumerable's method of the same name.
Value by_walking(const Call& call) {
  Machine& machine = call.machine;
  return machine.send(machine.send(call.self, "each"), call.name, call.arguments, call.block);
}

Value range_first(Call& call) {
  const auto& range = call.receiver<Range>();

  if (range.first.is_nil()) {
    call.machine.raise("RangeError", "cannot get the first element of beginless range");
  }
  if (call.size() == 0) {
    return range.first;
  }
  if (call.machine.witness().less(call.number(0), 0)) {
    call.machine.raise("ArgumentError", "negative array size (or size too big)");
  }
  return by_walking(call);
}

Value range_last(Call& call) {
  Machine& machine = call.machine;
  const auto& range = call.receiver<Range>();

  if (range.last.is_nil()) {
    machine.raise("RangeError", "cannot get the last element of endless range");
  }
  if (call.size() == 0) {
    return range.last;
  }

  std::optional<Progression> count = as_progression(machine, call.self);
  if (!count || machine.witness().less(call.number(0), 0)) {
    return machine.send(elements_of(machine, call.self), "last", {call[0]});
  }

  const ir::Number size = spans::size_of(machine, spans::head_of(machine, *count, call.number(0)));
  count->first = machine.algebra().subtract(count->last, machine.algebra().subtract(size, 1));
  return spans::elements_of(machine, *count);
}

Value range_min(Call& call) {
  const auto& range = call.receiver<Range>();

  if (range.first.is_nil()) {
    call.machine.raise("RangeError", "cannot get the minimum of beginless range");
  }
  if (call.block != nullptr) {
    return by_walking(call);
  }
  if (call.size() > 0) {
    return call.machine.send(call.self, "first", call.arguments);
  }
  return is_empty_range(call.machine, range) ? Value() : range.first;
}

Value range_max(Call& call) {
  Machine& machine = call.machine;
  const auto& range = call.receiver<Range>();

  if (range.last.is_nil()) {
    machine.raise("RangeError", "cannot get the maximum of endless range");
  }
  if (call.block != nullptr || call.size() > 0) {
    return by_walking(call);
  }

  if (!range.excludes_end) {
    return is_empty_range(machine, range) ? Value() : range.last;
  }
  if (const std::optional<Progression> count = as_progression(machine, call.self)) {
    return is_empty_range(machine, range) ? Value() : count->element(count->last);
  }
  if (!numbers::is_number(range.last)) {
    return by_walking(call);
  }

  if (!range.first.is_nil() && is_greater(machine, range.first, range.last)) {
    return {};
  }
  if (!range.last.is<Integer>()) {
    machine.raise("TypeError", "cannot exclude non Integer end value");
  }
  if (!range.first.is<Integer>()) {
    machine.raise("TypeError", "cannot exclude end value with non Integer begin value");
  }
  return is_empty_range(machine, range) ? Value() : machine.send(range.last, "-", {1});
}

Value range_minmax(Call& call) {
  if (call.block != nullptr) {
    return by_walking(call);
  }

  const Value least = range_min(call);
  return pair_of(call.machine, least, range_max(call));
}

Value range_count(Call& call) {
  const auto& range = call.receiver<Range>();

  if (call.size() == 0 && call.block == nullptr && (range.first.is_nil() || range.last.is_nil())) {
    return Float::of(HUGE_VAL);
  }
  return by_walking(call);
}

Value range_to_a(Call& call) {
  if (call.receiver<Range>().last.is_nil()) {
    call.machine.raise("RangeError", "cannot convert endless range to an array");
  }
  return by_walking(call);
}

}  // namespace

void add_range(Library& library) {
  BuiltinClass& range = library.define_class("Range");
  range.includes.emplace_back("Enumerable");

  range.class_methods.add({{"new", range_new, {2, 3}}});

  range.methods.add({
      {"dup clone", range_copy},
      {"frozen?", range_is_frozen},
      {"begin", range_begin},
      {"end", range_end},
      {"exclude_end?", range_excludes_end},
      {"inspect", range_to_s},
      {"to_s to_fs to_formatted_s", range_in_format, {0, 1}},
      {"== eql?", range_equal, 1},
      {"===", range_case_equal, 1},
      {"cover?", range_cover, 1},
      {"include? member?", range_include, 1},
      {"first", range_first, {0, 1}},
      {"last", range_last, {0, 1}},
      {"min", range_min, {0, 1}},
      {"max", range_max, {0, 1}},
      {"minmax", range_minmax},
      {"count", range_count, {0, 1}},
      {"to_a entries", range_to_a},
  });
}

}  // namespace pwc::frontend::pbc::collections
