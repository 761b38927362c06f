// This part of Machine keeps objects and classes.

#include "compiler/frontend/pbc/ruby/machine.h"

#include <exception>
#include <stdexcept>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/frame.h"
#include "compiler/frontend/pbc/ruby/limits.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"

namespace pwc::frontend::pbc {
namespace {

std::string_view builtin_name_of(const Value& value) {
  if (value.is<Integer>()) {
    return "Integer";
  }
  if (value.is<Date>()) {
    return "Date";
  }
  if (value.is<Float>()) {
    return "Float";
  }
  if (value.is<Rational>()) {
    return "Rational";
  }
  if (value.is<bool>()) {
    return value.is_truthy() ? "TrueClass" : "FalseClass";
  }
  return value.is_nil() ? "NilClass" : value.as<Object>()->class_name();
}

}  // namespace

Machine::Machine(Session& session, time::DaySet days)
    : session_(session), witness_(session.tabulator, std::move(days), place, state.items) {}

// The newest go first, since a frame keeps the frames around it alive and long chains would
// recurse.
Machine::~Machine() {
  while (!heap_.empty()) {
    heap_.pop_back();
  }
}

const time::Zone& Machine::zone() const {
  return session_.context.settings.zone;
}

// Objects.

Object& Machine::adopt(std::unique_ptr<Object> object, std::size_t size) {
  constexpr std::size_t overhead = 32;
  allocate(size + overhead);

  object->serial = next_serial();
  return *heap_.emplace_back(std::move(object));
}

String& Machine::string(ir::Text text) {
  reserve_bytes(text.bytes(), text.bytes() + text.spare_bytes());

  auto& made = make<String>(std::move(text));
  made.origin = place;
  return made;
}

String& Machine::frozen_string(ir::Text text) {
  String& made = string(std::move(text));
  made.is_frozen = true;
  return made;
}

Symbol& Machine::symbol(ir::Text text) {
  reserve_bytes(text.bytes(), text.bytes());

  auto& made = make<Symbol>(std::move(text));
  made.is_frozen = true;
  return made;
}

Array& Machine::array(std::vector<Value> elements) {
  reserve_elements(elements.size(), elements.size());
  return make<Array>(std::move(elements));
}

void Machine::will_change(Object& object) {
  will_change(object.serial);

  if (object.is_frozen) {
    raise("FrozenError", ir::Text("can't modify frozen " + type_name(*this, object) + ": ") +
                             inspect(*this, object));
  }
  if (object.is_stand_in) {
    throw SpansRefused{};
  }
}

void Machine::will_change(std::uint32_t serial) const {
  if (state.floor && serial < *state.floor) {
    throw SpanEscape{};
  }
}

void Machine::freeze(Object& object) {
  if (object.is_frozen) {
    return;
  }

  will_change(object.serial);
  object.is_frozen = true;
  if (object.is_stand_in) {
    note_frozen_stand_in();
  }
}

bool Machine::is_frozen(const Object& object) {
  if (object.is_stand_in && !object.is_frozen) {
    if (has_frozen_stand_in_) {
      throw SpansRefused{};
    }
    has_asked_if_frozen_ = true;
  }
  return object.is_frozen;
}

// The order does not matter, since one run of a block stands for earlier and later rounds.
void Machine::note_frozen_stand_in() {
  if (has_asked_if_frozen_) {
    throw SpansRefused{};
  }
  has_frozen_stand_in_ = true;
}

Machine::Scratch::Scratch(Machine& machine)
    : machine_(machine),
      objects_(machine.heap_.size()),
      memory_(machine.memory_),
      steps_(machine.steps_),
      last_match_(machine.saved_last_match()) {}

Machine::Scratch::~Scratch() {
  if (machine_.state.frame != nullptr) {
    machine_.state.frame->home->last_match = last_match_;
  }
  machine_.heap_.resize(objects_);
  machine_.memory_ = memory_;
  machine_.steps_ = steps_;
}

Machine::FreshLimits::FreshLimits(Machine& machine)
    : machine_(machine),
      steps_(std::exchange(machine.steps_, 0)),
      memory_(std::exchange(machine.memory_, 0)),
      depth_(std::exchange(machine.depth_, 0)) {}

Machine::FreshLimits::~FreshLimits() {
  machine_.steps_ = steps_;
  machine_.memory_ = memory_;
  machine_.depth_ = depth_;
}

Value Machine::last_match() const {
  return known_value(saved_last_match());
}

LazyValue Machine::saved_last_match() const {
  return state.frame != nullptr ? state.frame->home->last_match : LazyValue();
}

Value Machine::resolve(Pending& pending) const {
  if (!pending.value) {
    if (state.writes != nullptr) {
      throw SpanEscape{};
    }
    pending.value = pending.work_out();
  }
  return *pending.value;
}

void Machine::set_last_match(const LazyValue& match) {
  if (state.frame == nullptr) {
    return;
  }

  Frame& home = *state.frame->home;
  if (state.writes != nullptr && state.writes->is_outside(home.serial)) {
    state.writes->assign(home.last_match, match);
  } else {
    home.last_match = match;
  }
}

// Classes. The built-in ones are made on first use and stay off the heap, which Scratch cuts back.

Class& Machine::builtin_class(std::string_view name) {
  if (const auto known = builtin_classes_.find(name); known != builtin_classes_.end()) {
    return *known->second;
  }

  const BuiltinClass* builtin = session_.library.find(name);
  if (builtin == nullptr) {
    throw std::logic_error(fmt::format("no built-in class is called {}", name));
  }

  Class& type = *(builtin_classes_[builtin->name] = std::make_unique<Class>(nullptr));
  type.name = name;
  type.is_module = builtin->is_module;
  type.builtin = builtin;
  type.builtin_methods = &builtin->methods;
  type.parent = builtin->parent.empty() ? nullptr : &builtin_class(builtin->parent);
  type.klass = &builtin_class(builtin->is_module ? "Module" : "Class");

  for (const std::string_view module : builtin->includes) {
    type.include(builtin_class(module));
  }
  return type;
}

Class& Machine::make_class(Class* parent) {
  auto& type = make<Class>(&builtin_class(parent != nullptr ? "Class" : "Module"));
  type.parent = parent;
  type.is_module = parent == nullptr;
  return type;
}

Class& Machine::class_of(const Value& value) {
  const Instance* instance = value.as<Instance>();
  return instance != nullptr ? *instance->klass : builtin_class(builtin_name_of(value));
}

Class& Machine::singleton_of(Instance& instance) {
  if (instance.singleton != nullptr) {
    return *instance.singleton;
  }

  const NestingLevel level(*this);
  allocate(sizeof(Class));

  // A class inherits its parent's class methods.
  const auto* type = Value(instance).as<Class>();
  const bool has_parent = type != nullptr && type->parent != nullptr;
  Class* parent = has_parent ? &singleton_of(*type->parent) : instance.klass;

  Class& singleton = *singletons_.emplace_back(std::make_unique<Class>(&builtin_class("Class")));
  singleton.serial = instance.serial;
  singleton.parent = parent;
  singleton.attached = &instance;
  if (type != nullptr && type->builtin != nullptr) {
    singleton.builtin_methods = &type->builtin->class_methods;
  }

  instance.singleton = &singleton;
  return singleton;
}

Class& Machine::method_class_of(const Value& value) {
  auto* instance = value.as<Instance>();
  if (instance == nullptr) {
    return builtin_class(builtin_name_of(value));
  }

  const bool has_singleton = instance->singleton != nullptr || value.is<Class>();
  return has_singleton ? singleton_of(*instance) : *instance->klass;
}

bool Machine::is_a(const Value& value, const Class& type) {
  return method_class_of(value).inherits(type);
}

void Machine::define_method(Class& owner, std::string_view name, Proc& body) {
  will_change(owner);
  allocate(sizeof(Method) + name.size());
  owner.methods.insert_or_assign(std::string(name), Method{.body = &body, .owner = &owner});
}

// Budgets.

void Machine::spend(std::int64_t steps) {
  steps_ += steps;
  if (steps_ > limits::steps) {
    fail(diagnostics::rules::limit,
         fmt::format("evaluation took more than {} million steps", limits::steps / 1'000'000),
         "look for a loop that never ends");
  }
  session_.tabulator.budget().spend(steps);
}

void Machine::allocate(std::size_t bytes) {
  memory_ += bytes;
  if (memory_ > limits::memory) {
    fail(diagnostics::rules::limit,
         fmt::format("evaluation made more than {} MiB of objects", limits::memory >> 20),
         "look for a loop that never ends");
  }
}

void Machine::reserve_bytes(std::size_t total, std::size_t added) {
  if (total > limits::string_bytes) {
    fail(diagnostics::rules::limit,
         fmt::format("this string would be longer than {} MiB", limits::string_bytes >> 20));
  }
  allocate(added);
}

void Machine::check_size(const ir::Text& text) {
  reserve_bytes(text.bytes(), 0);
}

void Machine::reserve_elements(std::size_t total, std::size_t added) {
  if (total > limits::elements) {
    fail(diagnostics::rules::limit, fmt::format("this would hold more than {} million elements",
                                                limits::elements / 1'000'000));
  }
  allocate(added * sizeof(Value));
}

Machine::NestingLevel::NestingLevel(Machine& machine) : machine_(machine) {
  if (machine.depth_ >= limits::depth) {
    machine.fail(diagnostics::rules::limit,
                 fmt::format("calls or data are nested more than {} deep", limits::depth),
                 "look for a recursion that never ends");
  }
  ++machine.depth_;
}

// A script can throw again and again, and unwinding a level takes as long as many steps do.
Machine::NestingLevel::~NestingLevel() {
  constexpr std::int64_t steps_to_unwind = 60;

  --machine_.depth_;
  if (std::uncaught_exceptions() > 0) {
    machine_.steps_ += steps_to_unwind;
    machine_.session_.tabulator.budget().owe(steps_to_unwind);
  }
}

}  // namespace pwc::frontend::pbc
