// The tables of built-in classes and methods are filled once, and shared by all evaluations.

#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/frontend/pbc/ruby/value.h"

namespace pwc::frontend::pbc {

class Machine;
struct Call;

using Function = Value (*)(Call&);

// The arity is how many arguments a method takes. Keywords arrive as one last Hash.
struct Arity {
  static constexpr int any = INT32_MAX;

  constexpr Arity(int exactly) : least(exactly), most(exactly) {}

  constexpr Arity(int at_least, int at_most) : least(at_least), most(at_most) {}

  int least;
  int most;
};

enum class Trait : std::uint8_t {
  // The function gets its operands as they are, and what it looks at records guards.
  None,

  // The function is written for constants, and `lift` carries it over dates.
  Pure,
  DigitBlind,

  // Without a block, the method gives an Enumerator and the function is not called.
  Iterates,
};

struct Builtin {
  // The name is followed by its aliases, as in "map collect".
  std::string_view names;

  Function function = nullptr;
  Arity arity = 0;
  Trait trait = Trait::None;

  // For a method that Ruby has and pwc does not, this says why not, or what to use.
  std::string_view refusal;
};

class MethodTable {
 public:
  void add(std::initializer_list<Builtin> methods);

  // Calling one of `names` is an error that no `rescue` hides.
  void refuse(std::string_view names, std::string_view help);

  const Builtin* find(std::string_view name) const;

  // The names are in no order.
  std::vector<std::string_view> names() const;

 private:
  void add(const Builtin& method);

  std::unordered_map<std::string_view, Builtin> methods_;
};

struct BuiltinClass {
  // The name is in full, as in "Float" or "Date::Error".
  std::string_view name;

  bool is_module = false;
  std::string_view parent = "Object";
  std::vector<std::string_view> includes;

  MethodTable methods;
  MethodTable class_methods;
  std::map<std::string_view, std::function<Value(Machine&)>> constants;
};

// Every string given to a library must outlive it.
class Library {
 public:
  // Each makes the entry if it is new, so several tables can add to one class.
  BuiltinClass& define_class(std::string_view name);
  BuiltinClass& define_module(std::string_view name);

  // The names are those of constants that pwc does not have, such as `Thread`.
  void refuse(std::string_view names, std::string_view help);

  const BuiltinClass* find(std::string_view name) const;

  // The result is empty for a name that is not refused.
  std::string_view refusal(std::string_view name) const;

  std::vector<std::string_view> names() const;

 private:
  std::map<std::string_view, BuiltinClass> classes_;
  std::map<std::string_view, std::string_view> refusals_;
};

// A library is built in if pwc has what Ruby's `require name` would load.
bool is_built_in_library(std::string_view name);

}  // namespace pwc::frontend::pbc
