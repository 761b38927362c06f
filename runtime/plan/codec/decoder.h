// The decoder turns the body of a plan file into the model. FlatBuffers' verifier has seen to the
// offsets; every id, kind and number is checked here as it is read.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <plan_generated.h>

#include "runtime/plan/plan.h"
#include "runtime/plan/plan_error.h"

namespace pwc::plan {

class Decoder {
 public:
  explicit Decoder(std::size_t body_size) : bytes_left_(body_size) {}

  Plan decode(const format::Plan& stored);

 private:
  template <class T>
  using Vector = flatbuffers::Vector<T>;

  // The range is wide enough for the years 0 to 9999.
  static constexpr time::Instant max_instant = std::int64_t{1} << 38;
  static constexpr time::Day max_day = max_instant / time::seconds_per_day;

  [[noreturn]] static void damaged(const char* what) {
    throw PlanError(std::string("the plan is damaged: it holds a bad ") + what);
  }

  static std::int64_t within(std::int64_t value, std::int64_t low, std::int64_t high,
                             const char* what) {
    if (value < low || value > high) {
      damaged(what);
    }
    return value;
  }

  template <class Id>
  static Id below(std::int64_t id, std::size_t count, const char* what) {
    return static_cast<Id>(within(id, 0, static_cast<std::int64_t>(count) - 1, what));
  }

  template <class Enum>
  static Enum up_to(Enum last, std::uint32_t value) {
    return static_cast<Enum>(within(value, 0, static_cast<std::int64_t>(last), "kind"));
  }

  // Many offsets could point at one long vector. Counting what is read keeps the model in
  // proportion to the file.
  void charge(std::size_t bytes) {
    if (bytes > bytes_left_) {
      damaged("offset");
    }
    bytes_left_ -= bytes;
  }

  // An absent vector is an empty one.
  template <class T, class Convert>
  auto each(const Vector<T>* stored, Convert convert) {
    std::vector<decltype(convert(stored->Get(0)))> items;
    if (stored != nullptr && stored->size() > 0) {
      // The verifier looks only at where the length lies.
      if (reinterpret_cast<std::uintptr_t>(stored->Data()) % alignof(std::remove_pointer_t<T>) !=
          0) {
        damaged("offset");
      }

      charge(stored->size() * sizeof(std::uint32_t));
      items.reserve(stored->size());
      for (const auto item : *stored) {
        items.push_back(convert(item));
      }
    }
    return items;
  }

  // Here each item is converted by the overload of `read` that fits.
  template <class T>
  auto each(const Vector<T>* stored) {
    return each(stored, [this](const auto* item) { return this->read(*item); });
  }

  template <class T>
  std::vector<T> copy(const Vector<T>* stored) {
    return each(stored, [](T item) { return item; });
  }

  // Only entries that have been read already are valid, so no expression can loop.
  NumberId number(std::uint32_t id) const {
    return below<NumberId>(id, plan_.expressions.numbers.size(), "number");
  }

  std::optional<NumberId> number(flatbuffers::Optional<std::uint32_t> id) const {
    return id ? std::optional(number(*id)) : std::nullopt;
  }

  StringId string(std::uint32_t id) const {
    return below<StringId>(id, plan_.expressions.strings.size(), "string");
  }

  TextId text(std::uint32_t id) const {
    return below<TextId>(id, plan_.expressions.texts.size(), "text");
  }

  std::vector<TextId> texts(const Vector<std::uint32_t>* ids) {
    return each(ids, [this](std::uint32_t id) { return text(id); });
  }

  // decode_expressions.cpp
  void read_expressions(const format::Expressions& stored);
  void read_strings(const format::Expressions& stored);
  void read_options(const format::Expressions& stored);
  void read_texts(const format::Expressions& stored);
  Piece read_piece(const format::Piece& stored, const format::Expressions& expressions) const;
  OptionsId options(std::uint32_t id) const;
  time::Zone zone(const flatbuffers::String& name);
  std::string read(const flatbuffers::String& stored);
  Node read(const format::Node& stored) const;
  Span read(const format::Span& stored) const;
  Entry read(const format::Entry& stored) const;
  Table read(const format::Lookup& stored);
  time::Recurrence read(const format::Recurrence& stored);

  // decode_plan.cpp
  Mount read(const format::Mount& stored);
  NamedCommand read(const format::NamedCommand& stored);
  PatternDuration read(const format::PatternDuration& stored);
  Pool read(const format::Pool& stored);
  AlertSettings read(const format::AlertSettings& stored);
  Schedule read(const format::Schedule& stored);
  static time::Cron read(const format::Cron& stored);
  Job read(const format::Job& stored);
  Batch read(const format::Batch& stored);
  Step read(const format::Step& stored);
  Hook read(const format::Hook& stored);
  HookProperty read(const format::HookProperty& stored);

  // decode_action.cpp
  Action read(const format::Action& stored);
  static Controls read(const format::Controls& stored);
  Search read(const format::Search& stored) const;
  Condition read(const format::Condition& stored);
  static void check_logic(const Action& action);
  Sla read(const format::Sla& stored);
  Event read(const format::Event& stored);
  Property read(const format::Property& stored) const;

  // decode_workflow.cpp
  static void check_workflows(const std::vector<Workflow>& workflows);
  Workflow read(const format::Workflow& stored);
  WorkflowNode read(const format::WorkflowNode& stored);
  Activity read(const format::Activity& stored);
  Decision::Case read(const format::Case& stored) const;
  Operation read(const format::Operation& stored);
  FileOperation read(const format::FileOperation& stored);
  Invocation read(const format::Invocation& stored);
  WorkFile read(const format::WorkFile& stored) const;
  Mail read(const format::Mail& stored) const;

  Plan plan_;
  std::size_t bytes_left_;

  // Each list of options needs this many texts for all its ids to be valid.
  support::Store<OptionsId, std::size_t> texts_needed_;
};

}  // namespace pwc::plan
