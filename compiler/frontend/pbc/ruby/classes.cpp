#include "compiler/frontend/pbc/ruby/classes.h"

#include <algorithm>

#include "compiler/frontend/pbc/partial/witness.h"

namespace pwc::frontend::pbc {

std::string_view Instance::class_name() const {
  const Class* type = klass;
  while (type->builtin == nullptr) {
    type = type->parent;
  }
  return type->builtin->name;
}

const Value* Instance::find(std::string_view name) const {
  for (const auto& [its_name, value] : variables) {
    if (its_name != name) {
      continue;
    }
    if (value.pending() != nullptr) {
      throw SpanEscape{};
    }
    return value.plain();
  }
  return nullptr;
}

Value Instance::get(std::string_view name) const {
  const Value* value = find(name);
  return value != nullptr ? *value : Value();
}

void Instance::set(std::string_view name, const Value& value) {
  for (auto& [its_name, its_value] : variables) {
    if (its_name == name) {
      its_value = value;
      return;
    }
  }
  variables.emplace_back(name, value);
}

std::vector<Class*> Class::ancestors() {
  std::vector<Class*> chain;
  for (Class* type = this; type != nullptr; type = type->parent) {
    chain.push_back(type);
    chain.insert(chain.end(), type->includes.begin(), type->includes.end());
  }
  return chain;
}

bool Class::inherits(const Class& other) const {
  for (const Class* type = this; type != nullptr; type = type->parent) {
    if (type == &other || std::ranges::find(type->includes, &other) != type->includes.end()) {
      return true;
    }
  }
  return false;
}

void Class::include(Class& module) {
  std::vector<Class*> added = module.ancestors();
  std::erase_if(added, [&](const Class* other) { return inherits(*other); });
  includes.insert(includes.begin(), added.begin(), added.end());
}

std::optional<Method> Class::find_method(std::string_view method) {
  for (Class* type = this; type != nullptr; type = type->parent) {
    if (const std::optional<Method> found = type->own_method(method)) {
      return found;
    }

    for (Class* module : type->includes) {
      if (const std::optional<Method> found = module->own_method(method)) {
        return found;
      }
    }
  }
  return std::nullopt;
}

std::optional<Method> Class::own_method(std::string_view method) {
  if (const auto defined = methods.find(method); defined != methods.end()) {
    return defined->second;
  }

  const Builtin* found = builtin_methods != nullptr ? builtin_methods->find(method) : nullptr;
  return found != nullptr ? std::optional(Method{.builtin = found, .owner = this}) : std::nullopt;
}

}  // namespace pwc::frontend::pbc
