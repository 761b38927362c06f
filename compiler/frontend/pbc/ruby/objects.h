// The built-in objects that the evaluator itself knows. Call `Machine::will_change` before changing
// one that already existed.

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/ruby/value.h"
#include "compiler/ir/text.h"
#include "compiler/source/span.h"

namespace pwc::frontend::pbc {

namespace ast {
struct Function;
}

class Machine;
struct Call;
struct Frame;

// Always valid UTF-8.
struct String final : Object {
  static constexpr Tag own_tag = Tag::String;

  explicit String(ir::Text its_text) : Object(own_tag), text(std::move(its_text)) {}

  std::string_view class_name() const override { return "String"; }

  ir::Text text;

  // The literal or the call that made it.
  source::Span origin;
};

struct Symbol final : Object {
  static constexpr Tag own_tag = Tag::Symbol;

  explicit Symbol(ir::Text its_text) : Object(own_tag), text(std::move(its_text)) {}

  std::string_view class_name() const override { return "Symbol"; }

  ir::Text text;
};

struct Array final : Object {
  static constexpr Tag own_tag = Tag::Array;

  explicit Array(std::vector<Value> its_parts) : Object(own_tag), parts(std::move(its_parts)) {}

  std::string_view class_name() const override { return "Array"; }

  // The elements. Unrolls any span among the parts first, which pins its length. A block can change
  // the array, so walk it by index and ask again at each step.
  std::vector<Value>& items(Machine& machine);

  // Elements and, when `may_have_spans`, spreads: see spread.h.
  std::vector<Value> parts;
  bool may_have_spans = false;
};

// What a variable holds while a loop over a span is changing it, and afterwards if that takes some
// work to find out. Ruby code never gets one: see `known_value` in sweep.h.
struct Pending final : Object {
  static constexpr Tag own_tag = Tag::Pending;

  Pending() : Object(own_tag) {}

  std::string_view class_name() const override { return "Object"; }

  // Empty while the loop runs.
  std::function<Value()> work_out;
  std::optional<Value> value;

  // For the total that `inject` gives its block: what the block has added to it.
  std::optional<Integer> added;
};

// Keeps the order of insertion. Comparing a key that depends on the date records guards.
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

  // A Proc, or nil.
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

  // nil for an open end.
  Value first;
  Value last;

  bool excludes_end;
};

// A Time or a DateTime.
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

  // A `time::WallTime` and a `time::Instant`. Their difference is the offset from UTC.
  ir::Number wall;
  ir::Number instant;

  std::int32_t nanoseconds;
};

// A block, a lambda or the body of a method: written in Ruby, or native.
struct Proc final : Object {
  static constexpr Tag own_tag = Tag::Proc;

  Proc() : Object(own_tag) {}

  explicit Proc(std::function<Value(Call&)> code) : Object(own_tag), native(std::move(code)) {}

  std::string_view class_name() const override { return "Proc"; }

  // As `Proc#arity`. -1 for a native one.
  int arity() const;

  std::function<Value(Call&)> native;

  const ast::Function* function = nullptr;

  // Where it was written.
  std::shared_ptr<Frame> frame;

  // Checks its arguments, and `return` leaves only it.
  bool is_lambda = false;

  // Made by `def`, so it sees none of the frame's variables.
  bool is_def = false;
};

}  // namespace pwc::frontend::pbc
