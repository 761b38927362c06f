// These functions make classes and methods, for the keywords and for the methods that do the same.

#pragma once

#include <string_view>

#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

Class& expect_class(Machine& machine, const Value& value);
Proc& expect_block(const Call& call);

// Plain instances are `Instance`s. Those of most built-in classes are of their own kinds.
bool has_plain_instances(Machine& machine, const Class& type);

void include_module(Machine& machine, Class& type, const Value& module);

void set_instance_variable(Machine& machine, const Value& object, std::string_view name,
                           const Value& value);

// The parent is told by a call of its `inherited`.
Class& make_subclass(Machine& machine, const Value& parent);

void alias_method(Machine& machine, Class& owner, std::string_view new_name,
                  std::string_view old_name);

// The module's method becomes a method of the module object too.
void make_module_function(Machine& machine, Class& module, std::string_view name);

// Only instances of users' classes, jobs and classes have a singleton class.
Class& expect_singleton(Machine& machine, const Value& value);

}  // namespace pwc::frontend::pbc
