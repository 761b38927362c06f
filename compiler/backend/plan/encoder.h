// The encoder turns the model into the body of a plan file.
//
// C++ leaves the order of a call's arguments open, and the order of writing decides the bytes. So
// whatever writes or takes an id gets a statement of its own.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <plan_generated.h>

#include "compiler/backend/plan/used_expressions.h"
#include "runtime/plan/plan.h"

namespace pwc::backend {

namespace format = plan::format;

class Encoder {
 public:
  explicit Encoder(const plan::Plan& plan)
      : plan_(plan), used_(plan.expressions), schedule_ids_(plan.schedules.size()) {}

  // The result lives as long as the encoder does.
  std::string_view encode();

 private:
  template <class T>
  using Offset = flatbuffers::Offset<T>;

  template <class Enum>
  static std::uint8_t kind(Enum value) {
    return static_cast<std::uint8_t>(value);
  }

  template <class Id>
  std::uint32_t id(Id original) {
    return static_cast<std::uint32_t>(used_.copy(original));
  }

  template <class Id>
  flatbuffers::Optional<std::uint32_t> id(std::optional<Id> original) {
    return original ? flatbuffers::Optional<std::uint32_t>(id(*original)) : flatbuffers::nullopt;
  }

  template <class T>
  static flatbuffers::Optional<T> optional(std::optional<T> value) {
    return value ? flatbuffers::Optional<T>(*value) : flatbuffers::nullopt;
  }

  // An empty vector is left out.
  template <class T>
  auto vector(const std::vector<T>& items) {
    if constexpr (std::is_scalar_v<T> || requires(T offset) { offset.Union(); }) {
      return items.empty() ? 0 : builder_.CreateVector(items);
    } else {
      return items.empty() ? 0 : builder_.CreateVectorOfStructs(items);
    }
  }

  // The vector holds what the fitting overload of `write` gives for each item.
  template <class Items>
  auto each(const Items& items) {
    std::vector<decltype(write(*items.begin()))> written;
    written.reserve(items.size());
    for (const auto& item : items) {
      written.push_back(write(item));
    }
    return vector(written);
  }

  // encode_expressions.cpp
  Offset<format::Expressions> write_expressions();
  Offset<flatbuffers::String> write(const std::string& string);
  Offset<flatbuffers::String> write(const time::Zone& zone);
  std::uint32_t write(plan::TextId text);
  static format::Node write(const plan::Node& node);
  format::Entry write(const plan::Entry& entry);
  Offset<format::Lookup> write(const plan::Table& table);
  Offset<format::Recurrence> write(const time::Recurrence& recurrence);

  // encode_plan.cpp
  std::uint32_t schedule_id(plan::ScheduleId original);
  Offset<format::Mount> write(const plan::Mount& mount);
  Offset<format::NamedCommand> write(const plan::NamedCommand& command);
  Offset<format::PatternDuration> write(const plan::PatternDuration& duration);
  Offset<format::Pool> write(const plan::Pool& pool);
  Offset<format::AlertSettings> write(const plan::AlertSettings& alerts);
  Offset<format::Schedule> write(const plan::Daily& daily);
  Offset<format::Schedule> write(const plan::Periodic& periodic);
  Offset<format::Schedule> write(const time::Cron& cron);
  Offset<format::Schedule> write(plan::Unscheduled none);
  Offset<format::Job> write(const plan::Job& job);
  Offset<format::Batch> write(const plan::Batch& batch);
  Offset<format::Step> write(const plan::Step& step);
  Offset<format::Hook> write(const plan::Hook& hook);
  Offset<format::HookProperty> write(const plan::HookProperty& property);

  // encode_action.cpp
  Offset<format::Action> write(const plan::Action& action);
  Offset<format::Controls> write(const plan::Controls& controls);
  Offset<format::Search> write(const plan::Search& search);
  Offset<format::Condition> write(const plan::Condition& condition);
  Offset<format::Sla> write(const plan::Sla& sla);
  Offset<format::Event> write(const plan::Event& event);
  format::Property write(const plan::Property& property);

  // encode_workflow.cpp
  Offset<format::Workflow> write(const plan::Workflow& workflow);
  Offset<format::WorkflowNode> write(const plan::WorkflowNode& node);
  Offset<format::End> write(const plan::End& end);
  Offset<format::Kill> write(const plan::Kill& kill);
  Offset<format::Activity> write(const plan::Activity& activity);
  Offset<format::Decision> write(const plan::Decision& decision);
  format::Case write(const plan::Decision::Case& branch);
  Offset<format::Fork> write(const plan::Fork& fork);
  Offset<format::JoinNode> write(const plan::Join& join);
  Offset<format::Unrunnable> write(const plan::Unrunnable& unrunnable);
  Offset<format::Operation> write(const plan::Operation& operation);
  Offset<format::FileOperation> write(const plan::FileOperation& operation);
  Offset<format::Invocation> write(const plan::Invocation& invocation);
  format::WorkFile write(const plan::WorkFile& file);
  Offset<format::Mail> write(const plan::Mail& mail);
  Offset<format::SubWorkflow> write(const plan::SubWorkflow& called);

  const plan::Plan& plan_;
  flatbuffers::FlatBufferBuilder builder_;
  UsedExpressions used_;
  std::vector<std::optional<std::uint32_t>> schedule_ids_;
  std::vector<Offset<format::Schedule>> schedules_;
};

}  // namespace pwc::backend
