// The evaluator itself knows these built-in objects. Call `Machine::will_change` before changing
// one that already existed.

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/ruby/value.h"
#include "compiler/frontend/pbc/syntax/ast.h"
#include "compiler/ir/text.h"
#include "compiler/source/location.h"

namespace pwc::frontend::pbc {

class Machine;
struct Call;
struct Frame;
struct SourceMap;

// A String is always valid UTF-8.
struct String final : Object {
  static constexpr Tag own_tag = Tag::String;

  explicit String(ir::Text its_text) : Object(own_tag), text(std::move(its_text)) {}

  std::string_view class_name() const override { return "String"; }

  ir::Text text;

  // The origin is the literal or the call that made the string.
  source::Location origin;

  // A string that is read from a file, or rendered from one, knows where its parts are written.
  const SourceMap* sources = nullptr;
};

struct Symbol final : Object {
  static constexpr Tag own_tag = Tag::Symbol;

  explicit Symbol(ir::Text its_text) : Object(own_tag), text(std::move(its_text)) {}

  std::string_view class_name() const override { return "Symbol"; }

  ir::Text text;
};

// The values are elements and, if `has_spans`, LazyElements.
struct ArrayParts {
  std::vector<Value> values;
  bool has_spans = false;
};

// The length of an array may depend on the date. Some of its parts are then spans.
class Array final : public Object {
 public:
  static constexpr Tag own_tag = Tag::Array;

  explicit Array(std::vector<Value> elements) : Object(own_tag), parts_{std::move(elements)} {}

  std::string_view class_name() const override { return "Array"; }

  // This first unrolls any span among the parts, which pins its length. A block can change the
  // array, so walk it by index and ask again at each step.
  std::vector<Value>& items(Machine& machine) {
    if (parts_.has_spans) {
      unroll(machine);
    }
    return parts_.values;
  }

  // The rest record no guard.

  bool has_spans() const { return parts_.has_spans; }

  // The result is null if the array has spans.
  const std::vector<Value>* plain_items() const { return has_spans() ? nullptr : &parts_.values; }

  // These are the elements before the first span.
  std::span<const Value> leading_items() const;

  // These are the elements, with each value that a span's elements may stand for in its place.
  std::vector<Value> possible_items() const;

  bool is_empty();

  void push_back(const Value& element) { parts_.values.push_back(element); }

  // This replaces each span that has been unrolled, here or in another array, by its elements. It
  // throws SpanEscape for an array that a loop over a span is adding to.
  void refresh();

 private:
  friend class LazyElements;

  void unroll(Machine& machine);
  void splice_unrolled();

  ArrayParts parts_;
};

// This part of an array stands for one or more elements, and how many depends on the date. Only the
// class that implements it can get at an array's parts, so no built-in method ever holds one.
class LazyElements : public Object {
 public:
  static constexpr Tag own_tag = Tag::LazyElements;

  LazyElements() : Object(own_tag) {}

  std::string_view class_name() const override { return "Object"; }

  // There are none while the elements are not known.
  virtual const std::vector<Value>& possible_values() const = 0;

  // This pins the number of the elements. Every array that shares the span gets these same ones.
  const std::vector<Value>& unroll(Machine& machine);

  bool is_unrolled() const { return unrolled_.has_value(); }

 protected:
  static ArrayParts& parts_of(Array& array) { return array.parts_; }

  static const ArrayParts& parts_of(const Array& array) { return array.parts_; }

 private:
  friend class Array;

  virtual std::vector<Value> make_elements(Machine& machine) const = 0;

  std::optional<std::vector<Value>> unrolled_;
};

// A variable holds one while a loop over a span is changing it, and afterwards if its value takes
// some work to find out. Ruby code never gets one.
struct Pending : Object {
  static constexpr Tag own_tag = Tag::Pending;

  Pending() : Object(own_tag) {}

  std::string_view class_name() const override { return "Object"; }

  // It is empty while the loop runs.
  std::function<Value()> work_out;
  std::optional<Value> value;
};

// This is what a variable holds, or a statement gives: a value or a Pending. `Machine::known_value`
// reads it.
class LazyValue {
 public:
  LazyValue() = default;

  LazyValue(const Value& value) : value_(value) {}

  LazyValue(Object& object) : value_(object) {}

  // One of these two is null.
  const Value* plain() const { return pending() == nullptr ? &value_ : nullptr; }

  Pending* pending() const { return value_.as<Pending>(); }

  bool is_same_object(const LazyValue& other) const {
    return value_.as<Object>() == other.value_.as<Object>();
  }

 private:
  Value value_;
};

// A hash keeps the order of insertion. Comparing a key that depends on the date records guards.
class Hash final : public Object {
 public:
  static constexpr Tag own_tag = Tag::Hash;

  struct Entry {
    Value key;
    Value value;
  };

  Hash();
  ~Hash() override;

  std::string_view class_name() const override { return "Hash"; }

  // A block can change the hash, so walk a copy or by index.
  const std::vector<Entry>& entries() const { return entries_; }

  std::optional<Value> find(Machine& machine, const Value& key) const;

  // These call `will_change` themselves. A string key is copied and frozen.
  void store(Machine& machine, const Value& key, const Value& value);
  std::optional<Value> erase(Machine& machine, const Value& key);
  void clear(Machine& machine);

  Value default_value;

  // This is a Proc or nil.
  Value default_proc;

 private:
  struct Index;

  std::optional<std::size_t> position_of(Machine& machine, const Value& key) const;
  void extend_index(Machine& machine) const;

  std::vector<Entry> entries_;
  mutable std::unique_ptr<Index> index_;
};

struct Range final : Object {
  static constexpr Tag own_tag = Tag::Range;

  Range(Value its_first, Value its_last, bool its_end_excluded)
      : Object(own_tag), first(its_first), last(its_last), excludes_end(its_end_excluded) {}

  std::string_view class_name() const override { return "Range"; }

  // An open end is nil.
  Value first;
  Value last;

  bool excludes_end;
};

// This serves for both Time and DateTime.
struct Time final : Object {
  static constexpr Tag own_tag = Tag::Time;

  // `Local` is in the project's zone.
  enum class Kind : std::uint8_t { Local, Utc, FixedOffset, DateTime };

  Time(Kind its_kind, ir::Number its_wall, ir::Number its_instant, std::int32_t nanos = 0)
      : Object(own_tag), kind(its_kind), wall(its_wall), instant(its_instant), nanoseconds(nanos) {}

  std::string_view class_name() const override {
    return kind == Kind::DateTime ? "DateTime" : "Time";
  }

  Kind kind;

  // These are a `time::WallTime` and a `time::Instant`. Their difference is the offset from UTC.
  ir::Number wall;
  ir::Number instant;

  std::int32_t nanoseconds;
};

// A Proc is a block, a lambda or the body of a method. It is written in Ruby, or is native.
struct Proc final : Object {
  static constexpr Tag own_tag = Tag::Proc;

  Proc() : Object(own_tag) {}

  explicit Proc(std::function<Value(Call&)> code) : Object(own_tag), native(std::move(code)) {}

  std::string_view class_name() const override { return "Proc"; }

  // The result is that of `Proc#arity`, and -1 for a native Proc.
  int arity() const;

  std::function<Value(Call&)> native;

  // A Proc that is written in Ruby has its tree, and the code that runs that in a new frame.
  const ast::Function* function = nullptr;
  LazyValue (*run)(Proc& proc, Frame& frame, Call& call, bool is_lambda) = nullptr;

  // The Proc was written in this frame.
  std::shared_ptr<Frame> frame;

  // A lambda checks its arguments, and `return` leaves only the lambda.
  bool is_lambda = false;

  // A Proc that `def` made sees none of the frame's variables.
  bool is_def = false;
};

}  // namespace pwc::frontend::pbc
