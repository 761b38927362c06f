// Marshal is here for `Marshal.load(Marshal.dump(value))`, which is Ruby's way to copy nested data.

#include <map>

#include "compiler/frontend/pbc/builtins/core/core.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc {
namespace {
namespace marshal {

constexpr std::string_view dump_class = "Marshal::Dump";

// An object that stands in two places has one copy.
class Copier {
 public:
  explicit Copier(Machine& machine) : machine_(machine) {}

  Value copy(const Value& value) {
    const Machine::NestingLevel level(machine_);
    machine_.spend(1);

    if (const auto* date = value.as<Date>()) {
      return Date{date->day};
    }

    const Object* object = value.as<Object>();
    if (object != nullptr && object->is_stand_in && !value.is<Symbol>()) {
      throw SpansRefused{};
    }
    if (object == nullptr || value.is<Symbol>() || value.is<Range>()) {
      return value;
    }
    if (const auto known = copies_.find(object); known != copies_.end()) {
      return known->second;
    }

    if (auto* array = value.as<Array>()) {
      return copy_array(*array);
    }
    if (const auto* hash = value.as<Hash>(); hash != nullptr && hash->default_proc.is_nil()) {
      return copy_hash(*hash);
    }
    if (!value.is<String>() && !value.is<Time>()) {
      machine_.refuse("pwc's `Marshal` cannot copy this " + type_name(machine_, value),
                      "use `dup`");
    }
    return copies_[object] = machine_.send(value, "dup");
  }

 private:
  Value copy_array(Array& array) {
    Array& twin = machine_.array(array.items(machine_));
    copies_[&array] = twin;

    for (Value& element : twin.items(machine_)) {
      element = copy(element);
    }
    return twin;
  }

  Value copy_hash(const Hash& hash) {
    Hash& twin = machine_.hash();
    copies_[&hash] = twin;

    twin.default_value = copy(hash.default_value);
    for (const auto& [key, element] : std::vector(hash.entries())) {
      const Value new_key = copy(key);
      twin.store(machine_, new_key, copy(element));
    }
    return twin;
  }

  Machine& machine_;
  std::map<const Object*, Value> copies_;
};

Value dump(Call& call) {
  auto& dumped = call.machine.make<Instance>(&call.machine.builtin_class(dump_class));

  dumped.set("value", Copier(call.machine).copy(call[0]));
  return dumped;
}

Value load(Call& call) {
  if (!call.machine.is_a(call[0], call.machine.builtin_class(dump_class))) {
    call.machine.refuse("pwc's `Marshal.load` takes only what `Marshal.dump` has given");
  }
  return Copier(call.machine).copy(call[0].as<Instance>()->get("value"));
}

}  // namespace marshal
}  // namespace

void add_marshal(Library& library) {
  library.define_class(marshal::dump_class);
  library.define_module("Marshal").class_methods.add({
      {"dump", marshal::dump, 1},
      {"load", marshal::load, 1},
  });
}

}  // namespace pwc::frontend::pbc
