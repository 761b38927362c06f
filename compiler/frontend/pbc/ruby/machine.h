#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/frontend/pbc/partial/witness.h"
#include "compiler/frontend/pbc/ruby/call.h"
#include "compiler/frontend/pbc/ruby/classes.h"
#include "compiler/frontend/pbc/ruby/objects.h"

namespace pwc::frontend::pbc {

class Recovery;
struct Session;

// While code is run for all the items of a span at once, this takes its writes to older variables.
class WriteBuffer {
 public:
  virtual ~WriteBuffer() = default;

  // This tells whether something with the serial existed before the code was started.
  virtual bool is_outside(std::uint32_t serial) const = 0;

  virtual void assign(LazyValue& slot, const LazyValue& value) = 0;
};

// A machine is one evaluation of one file, with its objects, classes, globals, guards and budgets.
class Machine {
 public:
  // The witness is the first of `days`.
  Machine(Session& session, time::DaySet days);
  ~Machine();

  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  Session& session() const { return session_; }

  Witness& witness() { return witness_; }

  ir::Algebra& algebra() const { return witness_.algebra(); }

  ir::Texts& texts() const { return witness_.texts(); }

  // The project's zone is Ruby's local zone.
  const time::Zone& zone() const;

  // Objects. They all live until the evaluation ends.

  template <class T, class... Fields>
  T& make(Fields&&... fields) {
    auto object = std::make_unique<T>(std::forward<Fields>(fields)...);
    return static_cast<T&>(adopt(std::move(object), sizeof(T)));
  }

  // These check the limits on size.
  String& string(ir::Text text);
  String& frozen_string(ir::Text text);
  Symbol& symbol(ir::Text text);
  Array& array(std::vector<Value> elements = {});

  Hash& hash() { return make<Hash>(); }

  Proc& native(std::function<Value(Call&)> code) { return make<Proc>(std::move(code)); }

  // FrozenError is raised if the object may not change.
  void will_change(Object& object);

  // This form is for state that is no object, and was made when the next serial was `serial`.
  void will_change(std::uint32_t serial) const;

  // Freezing a stand-in does not reach the other copies, so a file may do that or ask whether one
  // is frozen, but not both.
  void freeze(Object& object);
  bool is_frozen(const Object& object);
  void note_frozen_stand_in();

  std::uint32_t next_serial() const { return static_cast<std::uint32_t>(heap_.size()); }

  // A Scratch frees the objects that were made during its life, and gives back what they took of
  // this evaluation's budgets. Nothing may refer to them afterwards.
  class Scratch {
   public:
    explicit Scratch(Machine& machine);
    ~Scratch();

    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

   private:
    Machine& machine_;
    std::size_t objects_;
    std::size_t memory_;
    std::int64_t steps_;
    LazyValue last_match_;
  };

  // While this lives, the limits on steps, memory and depth count from nothing. So work that other
  // files will share does not depend on how near to them this evaluation has come.
  class FreshLimits {
   public:
    explicit FreshLimits(Machine& machine);
    ~FreshLimits();

    FreshLimits(const FreshLimits&) = delete;
    FreshLimits& operator=(const FreshLimits&) = delete;

   private:
    Machine& machine_;
    std::int64_t steps_;
    std::size_t memory_;
    int depth_;
  };

  // Classes and calls.

  // `name` is the full name of a built-in class or module.
  Class& builtin_class(std::string_view name);

  Class& make_class(Class* parent);
  Class& class_of(const Value& value);
  Class& singleton_of(Instance& instance);

  // The search for a value's methods starts here, at its singleton class if it has one.
  Class& method_class_of(const Value& value);

  bool is_a(const Value& value, const Class& type);

  // A native `body` gets the receiver as its call's `self`.
  void define_method(Class& owner, std::string_view name, Proc& body);

  std::optional<Method> find_method(const Value& receiver, std::string_view name);
  bool responds_to(const Value& receiver, std::string_view name);

  Value send(const Value& receiver, std::string_view name, std::vector<Value> arguments = {},
             Proc* block = nullptr);

  // The method `call.name` is called on `call.self`.
  Value send(Call& call);

  Value call(Proc& proc, std::vector<Value> arguments);

  // Variables that outlive a frame.

  std::map<std::string, LazyValue, std::less<>> globals;

  // `$~` is a MatchData or nil. Each method and file has its own.
  Value last_match() const;
  void set_last_match(const LazyValue& match);
  LazyValue saved_last_match() const;

  // This throws SpanEscape while a loop over a span is changing the value.
  Value known_value(const LazyValue& value) const {
    return value.pending() != nullptr ? resolve(*value.pending()) : *value.plain();
  }

  // Errors and warnings, at the call that is being evaluated.

  // `type` is a built-in exception class. Use Ruby's own message, since a script can read it.
  [[noreturn]] void raise(std::string_view type, const ir::Text& message);

  // A refusal is for Ruby that pwc does not have, or a case of a method that it cannot do exactly.
  [[noreturn]] void refuse(std::string message, std::string help = "");

  [[noreturn]] void fail(const diagnostics::Rule& rule, std::string message, std::string help = "");
  // The result is null for a warning that this place has had already.
  diagnostics::Diagnostic* warn(const diagnostics::Rule& rule, std::string message,
                                std::string help = "");

  // The finding stands at `span`, with a note for each call that led there.
  diagnostics::Diagnostic finding(const diagnostics::Rule& rule, source::Location location,
                                  std::string message) const;

  // Budgets.

  // Work that calls no Ruby code spends about a step for each element, or for each 16 bytes.
  void spend(std::int64_t steps);

  // Call these before making or growing a string or a collection to `total`, of which `added` is
  // new.
  void reserve_bytes(std::size_t total, std::size_t added);
  void reserve_elements(std::size_t total, std::size_t added);

  // This check is for a text that is being put together, and is no object yet.
  void check_size(const ir::Text& text);

  // Anything that recurses, such as a walk over nested data, holds one of these.
  class NestingLevel {
   public:
    explicit NestingLevel(Machine& machine);
    ~NestingLevel();

    NestingLevel(const NestingLevel&) = delete;
    NestingLevel& operator=(const NestingLevel&) = delete;

   private:
    Machine& machine_;
  };

  // The evaluator's own state.

  // A call of Ruby code is kept until it returns, for the notes of a finding.
  struct Caller {
    source::Location place;

    // The lead may be "in this call of", and the name "ymd". The name may be empty.
    std::string_view lead;
    std::string_view name;
  };

  // `puts` or `p` wrote this text.
  struct Printed {
    source::Location place;
    ir::Text text;
  };

  source::Location place;
  std::vector<Printed> printed;
  std::vector<diagnostics::Diagnostic> findings;
  std::vector<Caller> callers;

  // This is all that says where and under which rules code is running. `spans::Scope` copies it
  // whole, so whatever must not outlast an attempt that is given up belongs here.
  struct State {
    Frame* frame = nullptr;

    // No object that is older than this serial may change.
    std::optional<std::uint32_t> floor;

    // These are set while code is run for all the items of a span at once.
    ItemGuards* items = nullptr;
    WriteBuffer* writes = nullptr;
  };

  State state;

  // The file has thrown SpansRefused, so nothing is kept as a span.
  bool unrolls_spans = false;

  // Without this, the first mistake ends the evaluation.
  Recovery* recovery = nullptr;

 private:
  Object& adopt(std::unique_ptr<Object> object, std::size_t size);
  void allocate(std::size_t bytes);
  Value resolve(Pending& pending) const;

  Session& session_;
  Witness witness_;
  std::vector<std::unique_ptr<Object>> heap_;
  std::unordered_map<std::string_view, std::unique_ptr<Class>> builtin_classes_;
  std::vector<std::unique_ptr<Class>> singletons_;
  std::int64_t steps_ = 0;
  std::size_t memory_ = 0;
  int depth_ = 0;
  bool has_frozen_stand_in_ = false;
  bool has_asked_if_frozen_ = false;
};

}  // namespace pwc::frontend::pbc
