// Ruby's numbers, dates and strings may depend on the run's date, and are then expressions.
// Everything else about a value (its class, whether it is nil or true, the length of an array) is
// the same on all the days for which an evaluation holds.

#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <string_view>
#include <variant>

#include "compiler/ir/number.h"

namespace pwc::frontend::pbc {

// An Integer has 64 bits, and overflow is an error.
using Integer = ir::Number;

// A Float that depends on the date is a table of bit patterns, so only lifted methods can use it.
struct Float {
  ir::Number bits;

  static Float of(double value) { return {std::bit_cast<std::int64_t>(value)}; }

  // This is for lifted functions. It throws std::logic_error if the Float depends on the date.
  double expect_constant() const { return std::bit_cast<double>(bits.expect_constant()); }
};

// The denominator is positive. The ratio is in lowest terms, unless the numerator depends on the
// date.
struct Rational {
  ir::Number numerator;
  std::int64_t denominator = 1;
};

struct Date {
  // The number is a `time::Day`.
  ir::Number day;

  // Dates that share an identity are one object in Ruby. Others may be too: a Date is kept as a
  // value.
  std::uint64_t identity = new_identity();

  static std::uint64_t new_identity() {
    thread_local std::uint64_t made = 0;
    return ++made;
  }
};

// An object lives on the heap of one evaluation.
struct Object {
  // The tag makes `Value::as` quick for the commonest classes.
  enum class Tag : std::uint8_t {
    Other,
    String,
    Symbol,
    Array,
    LazyElements,
    Pending,
    Hash,
    Range,
    Time,
    Proc,
    Instance,
    Class
  };

  explicit Object(Tag its_tag = Tag::Other) : tag(its_tag) {}

  virtual ~Object() = default;

  // The name is that of the object's built-in class.
  virtual std::string_view class_name() const = 0;

  // Older objects have lower serials.
  std::uint32_t serial = 0;

  Tag tag;
  bool is_frozen = false;

  // One object of Ruby's may have several copies here, as an element of a span has. Changing such a
  // copy, or asking which object it is, throws SpansRefused.
  bool is_stand_in = false;
};

struct Instance;
struct Unset;

// A nil with a cause stands for a variable that is not set: see unset.h.
struct Nil {
  const Unset* cause = nullptr;
};

class Value {
 public:
  // The default value is nil.
  Value() = default;

  // The conversions are implicit, so that a built-in can return what it has.
  Value(std::same_as<bool> auto truth) : content_(truth) {}

  template <std::integral T>

  requires(!std::same_as<T, bool>) Value(T integer)
      : content_(Integer(static_cast<std::int64_t>(integer))) {}

  Value(Nil nil) : content_(nil) {}

  Value(Integer integer) : content_(integer) {}

  Value(Float real) : content_(real) {}

  Value(Rational ratio) : content_(ratio) {}

  Value(Date date) : content_(date) {}

  Value(Object& object) : content_(&object) {}

  bool is_nil() const { return std::holds_alternative<Nil>(content_); }

  bool is_truthy() const {
    const bool* truth = std::get_if<bool>(&content_);
    return truth != nullptr ? *truth : !is_nil();
  }

  // The pointer is null unless the value is a `T`, which is bool, a scalar above, or a kind of
  // Object.
  template <class T>
  auto* as() const {
    if constexpr (std::derived_from<T, Object>) {
      return as_object<T>();
    } else {
      return std::get_if<T>(&content_);
    }
  }

  template <class T>
  bool is() const {
    return as<T>() != nullptr;
  }

 private:
  template <class T>
  T* as_object() const {
    Object* const* object = std::get_if<Object*>(&content_);
    if (object == nullptr) {
      return nullptr;
    }

    if constexpr (requires { T::own_tag; }) {
      return (*object)->tag == T::own_tag ? static_cast<T*>(*object) : nullptr;
    } else if constexpr (std::same_as<T, Instance>) {
      return (*object)->tag >= Object::Tag::Instance ? static_cast<T*>(*object) : nullptr;
    } else {
      return dynamic_cast<T*>(*object);
    }
  }

  std::variant<Nil, bool, Integer, Float, Rational, Date, Object*> content_;
};

}  // namespace pwc::frontend::pbc
