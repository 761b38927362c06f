#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/builtins/collections/contents.h"
#include "compiler/frontend/pbc/builtins/collections/iteration.h"
#include "compiler/frontend/pbc/builtins/collections/methods.h"
#include "compiler/frontend/pbc/builtins/core/calls.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc::collections {
namespace {

// A Set is an Instance, so that it can be subclassed. Its members are the keys of this variable.
constexpr std::string_view set_variable = "members";

bool is_set(Machine& machine, const Value& value) {
  return machine.is_a(value, machine.builtin_class("Set"));
}

Hash& members_of(Machine& machine, const Value& set) {
  if (!is_set(machine, set)) {
    machine.raise("ArgumentError", "value must be a set");
  }
  return expect_hash(machine, set.as<Instance>()->get(set_variable));
}

Hash& members_to_change(const Call& call) {
  Hash& members = members_of(call.machine, call.self);

  // Ruby's Set is frozen by way of its Hash, which is what the message shows.
  members.is_frozen = call.receiver<Instance>().is_frozen;
  call.machine.will_change(members);
  return members;
}

// The new Set has the receiver's class.
Instance& set_like(const Call& call, Hash& members) {
  Instance& set = copy_instance(call);
  set.set(set_variable, members);
  return set;
}

Hash& members_from(Machine& machine, const Value& source) {
  if (!machine.responds_to(source, "each")) {
    machine.raise("ArgumentError", "value must be enumerable");
  }
  return index_of(machine, source);
}

void add_members(Machine& machine, Hash& members, Hash& more) {
  each_entry(machine, more,
             [&](const Value& member, const Value&) { members.store(machine, member, true); });
}

// `wants_shared` chooses between the members that are in `other` and those that are not.
Hash& sifted_members(Machine& machine, Hash& members, const Hash& other, bool wants_shared) {
  Hash& result = machine.hash();

  each_entry(machine, members, [&](const Value& member, const Value&) {
    if (other.find(machine, member).has_value() == wants_shared) {
      result.store(machine, member, true);
    }
  });
  return result;
}

bool is_subset(Machine& machine, Hash& part, const Hash& whole) {
  return part.entries().size() <= whole.entries().size() &&
         sifted_members(machine, part, whole, false).entries().empty();
}

Value replace_members(const Call& call, Hash& fresh) {
  call.machine.send(members_to_change(call), "replace", {fresh});
  return call.self;
}

Value set_new(Call& call) {
  Machine& machine = call.machine;

  auto& set = machine.make<Instance>(&call.receiver<Class>());
  set.set(set_variable, machine.hash());
  return initialized(call, set);
}

Value set_of_arguments(Call& call) {
  return call.machine.send(call.self, "new", {call.machine.array(call.arguments)});
}

Value enumerable_to_set(Call& call) {
  Machine& machine = call.machine;

  if (is_set(machine, call.self) && call.block == nullptr) {
    return call.self;
  }
  return machine.send(machine.builtin_class("Set"), "new", {call.self}, call.block);
}

Value set_initialize(Call& call) {
  Machine& machine = call.machine;

  if (!call[0].is_nil()) {
    const Value source =
        call.block != nullptr ? machine.send(call[0], "map", {}, call.block) : call[0];
    add_members(machine, members_to_change(call), members_from(machine, source));
  }
  return {};
}

Value set_copy(Call& call) {
  Hash& members = entries_of(call.machine, members_of(call.machine, call.self));
  return finish_copy(call, set_like(call, members));
}

// The Hash of members has these methods under the same names, so it answers for the Set.
Value set_query(Call& call) {
  const std::string_view name = call.name == "===" ? "include?" : call.name;
  return call.machine.send(members_of(call.machine, call.self), name, call.arguments);
}

Value set_to_a(Call& call) {
  return call.machine.send(members_of(call.machine, call.self), "keys");
}

Value set_join(Call& call) {
  return call.machine.send(set_to_a(call), "join", call.arguments);
}

Value set_each(Call& call) {
  each_entry(call.machine, members_of(call.machine, call.self),
             [&](const Value& member, const Value&) { call.yield({member}); });
  return call.self;
}

Value set_add(Call& call) {
  if (call.name == "add?" && members_of(call.machine, call.self).find(call.machine, call[0])) {
    return {};
  }

  members_to_change(call).store(call.machine, call[0], true);
  return call.self;
}

Value set_delete(Call& call) {
  const bool was_member = members_to_change(call).erase(call.machine, call[0]).has_value();
  return was_member || call.name == "delete" ? call.self : Value();
}

Value set_clear(Call& call) {
  members_to_change(call).clear(call.machine);
  return call.self;
}

Value set_merge(Call& call) {
  add_members(call.machine, members_to_change(call), members_from(call.machine, call[0]));
  return call.self;
}

Value set_replace(Call& call) {
  return replace_members(call, members_from(call.machine, call[0]));
}

Value set_reset(Call& call) {
  return replace_members(call, members_of(call.machine, call.self));
}

Value set_map_in_place(Call& call) {
  Machine& machine = call.machine;
  return replace_members(call, index_of(machine, machine.send(call.self, "map", {}, call.block)));
}

Value set_filter_in_place(Call& call) {
  const BorrowedBlock test(call.machine, [&](const Element& entry) {
    return call.yield({spans::first(call.machine, expect_array(call.machine, entry.value))});
  });

  const Value result = call.machine.send(members_to_change(call), call.name, {}, &test.proc());
  return result.is_nil() ? result : call.self;
}

Value set_union(Call& call) {
  Machine& machine = call.machine;

  Hash& members = entries_of(machine, members_of(machine, call.self));
  add_members(machine, members, members_from(machine, call[0]));
  return set_like(call, members);
}

Value set_difference(Call& call) {
  Machine& machine = call.machine;

  Hash& rest = sifted_members(machine, members_of(machine, call.self),
                              members_from(machine, call[0]), false);
  return call.name == "subtract" ? replace_members(call, rest) : set_like(call, rest);
}

Hash& shared_members(const Call& call) {
  Machine& machine = call.machine;
  Hash& ours = members_of(machine, call.self);
  Hash& theirs = members_from(machine, call[0]);

  // The argument gives the order, unless it is the larger of two Sets.
  if (is_set(machine, call[0]) && ours.entries().size() < theirs.entries().size()) {
    return sifted_members(machine, ours, theirs, true);
  }
  return sifted_members(machine, theirs, ours, true);
}

Value set_intersection(Call& call) {
  return set_like(call, shared_members(call));
}

Value set_intersects(Call& call) {
  return shared_members(call).entries().empty() == (call.name == "disjoint?");
}

Value set_exclusion(Call& call) {
  Machine& machine = call.machine;
  Hash& ours = members_of(machine, call.self);
  Hash& theirs = members_from(machine, call[0]);

  Hash& members = sifted_members(machine, theirs, ours, false);
  add_members(machine, members, sifted_members(machine, ours, theirs, false));
  return set_like(call, members);
}

Value set_inclusion(Call& call) {
  Machine& machine = call.machine;

  const bool is_whole = call.name.starts_with('>') || call.name.ends_with("superset?");
  Hash& part = members_of(machine, is_whole ? call[0] : call.self);
  const Hash& whole = members_of(machine, is_whole ? call.self : call[0]);

  const bool is_proper = call.name.size() == 1 || call.name.starts_with("proper");
  return (!is_proper || part.entries().size() < whole.entries().size()) &&
         is_subset(machine, part, whole);
}

Value set_compare(Call& call) {
  Machine& machine = call.machine;

  if (!is_set(machine, call[0])) {
    return {};
  }

  Hash& ours = members_of(machine, call.self);
  Hash& theirs = members_of(machine, call[0]);

  if (is_subset(machine, ours, theirs)) {
    return ours.entries().size() == theirs.entries().size() ? 0 : -1;
  }
  return is_subset(machine, theirs, ours) ? Value(1) : Value();
}

Value set_equal(Call& call) {
  return is_equal(call.machine, set_compare(call), 0);
}

void flatten_members(Machine& machine, Hash& result, const Value& set) {
  const RecursionCheck visit(machine, *set.as<Object>(), &result);
  if (visit.is_repeated()) {
    machine.raise("ArgumentError", "tried to flatten recursive Set");
  }

  each_entry(machine, members_of(machine, set), [&](const Value& member, const Value&) {
    if (is_set(machine, member)) {
      flatten_members(machine, result, member);
    } else {
      result.store(machine, member, true);
    }
  });
}

Value set_flatten(Call& call) {
  Hash& members = call.machine.hash();

  flatten_members(call.machine, members, call.self);
  return set_like(call, members);
}

Value set_classify(Call& call) {
  Machine& machine = call.machine;
  Hash& classes = expect_hash(machine, machine.send(call.self, "group_by", {}, call.block));

  each_entry(machine, classes, [&](const Value& key, const Value& group) {
    classes.store(machine, key, set_like(call, index_of(machine, group)));
  });
  return classes;
}

Value set_inspect(Call& call) {
  Machine& machine = call.machine;
  ir::Text text = "#<" + class_name_of(machine, call.self) + ": {";

  const RecursionCheck visit(machine, call.receiver<Instance>());
  if (visit.is_repeated()) {
    return machine.string(text + "...}>");
  }

  const char* separator = "";
  each_entry(machine, members_of(machine, call.self), [&](const Value& member, const Value&) {
    append_text(machine, text, separator + inspect(machine, member));
    separator = ", ";
  });
  return machine.string(text + "}>");
}

}  // namespace

void add_set(Library& library) {
  library.define_module("Enumerable").methods.add({{"to_set", enumerable_to_set}});

  BuiltinClass& set = library.define_class("Set");
  set.includes.emplace_back("Enumerable");

  set.class_methods.add({
      {"new", set_new, {0, Arity::any}},
      {"[]", set_of_arguments, {0, Arity::any}},
  });

  set.methods.add({
      {"initialize", set_initialize, {0, 1}},
      {"dup clone", set_copy, {0, 1}},
      {"size length empty? compare_by_identity?", set_query},
      {"include? member? ===", set_query, 1},
      {"to_a", set_to_a},
      {"join", set_join, {0, 1}},
      {"each", set_each, 0, Trait::Iterates},
      {"add << add?", set_add, 1},
      {"delete delete?", set_delete, 1},
      {"clear", set_clear},
      {"merge", set_merge, 1},
      {"replace", set_replace, 1},
      {"reset", set_reset},
      {"map! collect!", set_map_in_place, 0, Trait::Iterates},
      {"select! filter! keep_if reject! delete_if", set_filter_in_place, 0, Trait::Iterates},
      {"| + union", set_union, 1},
      {"- difference subtract", set_difference, 1},
      {"& intersection", set_intersection, 1},
      {"intersect? disjoint?", set_intersects, 1},
      {"^", set_exclusion, 1},
      {"<= subset? < proper_subset? >= superset? > proper_superset?", set_inclusion, 1},
      {"<=>", set_compare, 1},
      {"== eql?", set_equal, 1},
      {"flatten", set_flatten},
      {"classify", set_classify, 0, Trait::Iterates},
      {"inspect to_s", set_inspect},
  });

  set.methods.refuse("compare_by_identity", "members are always compared by value");
  set.methods.refuse("divide", "use `classify` or `group_by`");
  set.methods.refuse("flatten!", "use `replace(flatten)`");
  set.methods.refuse("pretty_print pretty_print_cycle", "use `inspect`");
}

}  // namespace pwc::frontend::pbc::collections
