// Each evaluation has its own classes, modules and instances, so a file that adds a method to a
// built-in class changes nothing for other files.

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/ruby/library.h"
#include "compiler/frontend/pbc/ruby/objects.h"

namespace pwc::frontend::pbc {

struct Class;

// An Instance is an object with instance variables.
struct Instance : Object {
  explicit Instance(Class* its_class, Tag its_tag = Tag::Instance)
      : Object(its_tag), klass(its_class) {}

  std::string_view class_name() const override;

  // Ruby code names its variables with the `@`. Built-ins keep their own under names without one.
  const Value* find(std::string_view name) const;

  Value get(std::string_view name) const;
  void set(std::string_view name, const Value& value);

  // Ruby code reads a variable through this.
  virtual Value read(Machine& /*machine*/, std::string_view name, source::Location /*place*/) {
    return get(name);
  }

  // The check fails for a variable that Ruby code may neither set nor ask about.
  virtual void check_variable(Machine& /*machine*/, std::string_view /*name*/,
                              source::Location /*place*/) const {}

  Class* klass;

  // The singleton class holds the methods of this object alone.
  Class* singleton = nullptr;

  std::vector<std::pair<std::string, LazyValue>> variables;
};

// A method has either `builtin` or `body`.
struct Method {
  const Builtin* builtin = nullptr;
  Proc* body = nullptr;
  Class* owner = nullptr;
};

struct Class final : Instance {
  static constexpr Tag own_tag = Tag::Class;

  explicit Class(Class* its_class) : Instance(its_class, own_tag) {}

  // The class comes first, then what it includes and inherits, in the order of method lookup.
  std::vector<Class*> ancestors();

  bool inherits(const Class& other) const;
  void include(Class& module);

  // The method that is found is the class's own, or the nearest inherited one.
  std::optional<Method> find_method(std::string_view method);
  std::optional<Method> own_method(std::string_view method);

  // The name is empty until the class is assigned to a constant.
  std::string name;

  bool is_module = false;
  Class* parent = nullptr;

  // The modules are listed with those that they include. The latest comes first.
  std::vector<Class*> includes;

  // A singleton class is attached to its one instance.
  Instance* attached = nullptr;

  // Only a built-in class has these.
  const BuiltinClass* builtin = nullptr;
  const MethodTable* builtin_methods = nullptr;

  std::map<std::string, Method, std::less<>> methods;
  std::map<std::string, Value, std::less<>> constants;
};

}  // namespace pwc::frontend::pbc
