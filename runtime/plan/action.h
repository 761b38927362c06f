// These types say what a coordinator's action does.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/expression.h"
#include "runtime/plan/workflow.h"

namespace pwc::plan {

struct Controls {
  enum class Execution : std::uint8_t { Fifo, Lifo, LastOnly, None };

  // Inputs are awaited for this many minutes: for ever if it is negative, and not at all if it is
  // 0.
  std::int64_t timeout = -1;

  // A negative value sets no limit.
  std::int64_t concurrency = 1;

  std::int64_t throttle = 12;
  Execution execution = Execution::Fifo;

  bool operator==(const Controls&) const = default;
};

// `latest` and `future` pick their instances by counting those that exist.
struct Search {
  enum class Direction : std::uint8_t {
    Latest,  // back from the action's actual time
    Future   // forward from the last instance at or before its nominal time
  };

  Direction direction = Direction::Latest;
  RecurrenceId instances{};

  // The URI is that of the instance whose index is `Item`.
  TextId uri{};

  // The instances found are counted from 0, and those from `nearest` to `farthest` are taken.
  NumberId nearest{};
  NumberId farthest{};

  // `Future` looks this many instances ahead. `Latest` goes back to the first.
  NumberId limit{};

  bool operator==(const Search&) const = default;
};

// An event is a `<data-in>` or a `<data-out>`.
struct Event {
  StringId name{};

  // The URIs are in Oozie's order.
  List uris;

  // The flag is empty when the URI itself is the sign that the data is there.
  StringId done_flag{};

  // What these find comes before `uris`.
  std::vector<Search> searches;

  // Under `nocleanup`, a rerun leaves the output alone.
  bool is_kept = false;

  bool operator==(const Event&) const = default;
};

// A condition is a node of `<input-logic>`.
struct Condition {
  enum class Kind : std::uint8_t {
    Inputs,  // one input, or a `<combine>`: each position is filled by the first input that has it
    And,
    Or
  };

  Kind kind = Kind::Inputs;

  // The name is empty when the node has none.
  StringId name{};

  // There is at least one operand. Each is a position in `Action::inputs` for `Inputs`, and
  // otherwise that of a later condition.
  std::vector<std::uint32_t> operands;

  // For `Inputs`, this many instances are enough once `wait` minutes have passed. A negative
  // minimum asks for all of them.
  std::int64_t minimum = -1;
  std::int64_t wait = 0;

  bool operator==(const Condition&) const = default;
};

// This is an `<sla:info>`. Each limit is in seconds.
struct Sla {
  // The path is that of a step, as a store has it, or is empty for the whole run.
  std::string step;

  // Start and end count from this instant.
  NumberId nominal_time{};

  std::optional<NumberId> should_start;
  std::optional<NumberId> should_end;
  std::optional<NumberId> max_duration;

  // The contacts are mail addresses. They hear only of the misses that `alert-events` names.
  std::vector<std::string> contacts;
  bool mails_start = false;
  bool mails_end = false;
  bool mails_duration = false;

  // This is not 0 for a run whose misses raise no alert at all.
  std::optional<NumberId> is_silent;

  bool operator==(const Sla&) const = default;
};

struct Action {
  Controls controls;
  std::vector<Event> inputs;
  std::vector<Event> outputs;
  TextId app_path{};
  std::vector<Property> config;

  // The action's own comes first, then its sub-workflows. One that is remote, or that the project
  // hands over, is a call of the launcher.
  std::vector<Workflow> workflows;

  // The first is the root. When there is none, the action needs all of its inputs.
  std::vector<Condition> logic;

  // No action is due before its bundle's kick-off time.
  std::optional<time::Instant> kick_off;

  // An event's URI that names no server lies here, as `on_name_node` takes it. The text is empty
  // when the job names no name node, and in a plan of format 1.
  std::string name_node;

  // These come from the coordinator, its workflow and the steps of that.
  std::vector<Sla> slas;

  bool operator==(const Action&) const = default;
};

// The result says of each input whether the action cannot start without it.
std::vector<bool> required_inputs(const Action& action);

// An instance is complete once this path exists.
std::string flag_path(std::string_view uri, std::string_view done_flag);

// This overload takes an instance of one of the action's events, on the action's name node.
std::string flag_path(const Expressions& expressions, const Action& action, const Event& event,
                      std::string_view uri);

}  // namespace pwc::plan
