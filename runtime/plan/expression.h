// Time expressions are the numbers and texts of a job template, as functions of a run's time. Each
// refers only to entries before it in its store, so none can loop.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/support/id_store.h"
#include "runtime/time/recurrence.h"
#include "runtime/time/zone.h"

// These are defined in runtime/el/calls.h, which few users of this header need.
namespace pwc::el {
enum class Function : std::uint8_t;
struct RunFacts;
}  // namespace pwc::el

namespace pwc::plan {

enum class NumberId : std::uint32_t {};
enum class StringId : std::uint32_t {};
enum class TextId : std::uint32_t {};
enum class OptionsId : std::uint32_t {};
enum class TableId : std::uint32_t {};
enum class ZoneId : std::uint32_t {};
enum class RecurrenceId : std::uint32_t {};

// Plans store these values, so new ones go at the end.
enum class Op : std::uint8_t {
  Constant,

  // The variables.
  RunDay,      // the run's date
  RunTime,     // a coordinator action's nominal time
  RunNumber,   // the k of `name@k`
  ActualTime,  // when a coordinator action was created; its nominal time until then
  Item,        // what the enclosing span is counting

  // These work on `left` and `right`. Arithmetic wraps, division rounds down, and dividing by 0
  // gives 0.
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  Minimum,
  Maximum,
  Less,          // 1 or 0
  Equal,         // 1 or 0
  AddMonths,     // the day `left`, `right` months later
  FirstOfMonth,  // of the year `left` and the month `right`

  // These work on the day `left`.
  Year,
  Month,
  DayOfMonth,
  DayOfYear,
  Weekday,  // 0 is Sunday
  MonthStart,

  // These work on `left`, and on the entry that `value` names in another store.
  Lookup,        // table
  ToWall,        // zone
  ToInstant,     // zone
  InstanceAt,    // recurrence: the time of the index `left`
  InstanceIndex  // recurrence: the last index at or before the time `left`
};

// An operation reads no operand, `left` alone, or both `left` and `right`.
constexpr int operand_count(Op op) {
  if (op < Op::Add) {
    return 0;
  }
  return op < Op::Year ? 2 : 1;
}

struct Node {
  Op op = Op::Constant;
  NumberId left{};
  NumberId right{};
  std::int64_t value = 0;

  bool operator==(const Node&) const = default;
};

// A table holds a function that has no closed form. An argument outside it gets the nearest value.
struct Table {
  std::int64_t first = 0;
  std::vector<std::int64_t> values;

  bool operator==(const Table&) const = default;
};

// `Item` counts from `first` by `step`, which is not 0, for as long as it has not passed `last`.
struct Span {
  NumberId first{};
  NumberId last{};
  std::int32_t step = 1;

  bool operator==(const Span&) const = default;
};

struct Literal {
  StringId string{};

  bool operator==(const Literal&) const = default;
};

// The number is in decimal, padded on the left to at least `width` with '0' or ' ', as by printf.
struct Digits {
  NumberId number{};
  std::uint8_t width = 0;
  char pad = '0';

  bool operator==(const Digits&) const = default;
};

// The index picks one of several texts, counted from 0. An index outside them gets the nearest.
struct Choice {
  NumberId index{};
  OptionsId options{};

  bool operator==(const Choice&) const = default;
};

// The text is rendered for each item of the span, with the separator between them.
struct Joined {
  TextId item{};
  Span span;
  StringId separator{};

  bool operator==(const Joined&) const = default;
};

// A call applies a function to texts at the time of rendering. No id or product has one.
struct Call {
  el::Function function{};
  OptionsId arguments{};

  bool operator==(const Call&) const = default;
};

using Piece = std::variant<Literal, Digits, Choice, Joined, Call>;

// An entry gives one string, or one for each item of its span.
struct Entry {
  TextId text{};
  std::optional<Span> span;

  bool operator==(const Entry&) const = default;
};

using List = std::vector<Entry>;

struct Expressions {
  support::Store<NumberId, Node> numbers;
  support::Store<StringId, std::string> strings;
  support::SequenceStore<TextId, Piece> texts;
  support::SequenceStore<OptionsId, TextId> options;
  support::Store<TableId, Table> tables;
  support::Store<ZoneId, time::Zone> zones;
  support::Store<RecurrenceId, time::Recurrence> recurrences;
};

// A moment gives the variables their values.
struct Moment {
  time::Day day = 0;
  time::Instant time = 0;
  std::int64_t number = 0;
  std::int64_t item = 0;

  // The facts are set only while a coordinator action that has its inputs is being run.
  const el::RunFacts* facts = nullptr;

  bool operator==(const Moment&) const = default;
};

}  // namespace pwc::plan
