// Making classes and methods, for the keywords and for the methods that do the same.

#pragma once

#include <string_view>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

// Tells the parent, by calling its `inherited`.
Class& make_subclass(Machine& machine, const Value& parent);

void alias_method(Machine& machine, Class& owner, std::string_view new_name,
                  std::string_view old_name);

// Makes a method of a module a method of the module object too.
void make_module_function(Machine& machine, Class& module, std::string_view name);

// Only instances of users' classes, jobs and classes have one.
Class& expect_singleton(Machine& machine, const Value& value);

}  // namespace pwc::frontend::pbc
