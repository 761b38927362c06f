// What a coordinator's action does.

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

  // Minutes to wait for inputs. Negative waits for ever, and 0 does not wait.
  std::int64_t timeout = -1;

  // Negative is unlimited.
  std::int64_t concurrency = 1;

  std::int64_t throttle = 12;
  Execution execution = Execution::Fifo;

  bool operator==(const Controls&) const = default;
};

// `latest` or `future`: instances that are picked by counting those that exist.
struct Search {
  enum class Direction : std::uint8_t {
    Latest,  // back from the action's actual time
    Future   // forward from the last instance at or before its nominal time
  };

  Direction direction = Direction::Latest;
  RecurrenceId instances{};

  // Of the instance whose index is `Item`.
  TextId uri{};

  // Which of the instances found are taken, counted from 0.
  NumberId nearest{};
  NumberId farthest{};

  // How many instances `Future` looks ahead. `Latest` goes back to the first.
  NumberId limit{};

  bool operator==(const Search&) const = default;
};

// A `<data-in>` or `<data-out>`.
struct Event {
  StringId name{};

  // In Oozie's order.
  List uris;

  // Empty when the URI itself is the sign that the data is there.
  StringId done_flag{};

  // What these find comes before `uris`.
  std::vector<Search> searches;

  // `nocleanup`: a rerun leaves the output alone.
  bool is_kept = false;

  bool operator==(const Event&) const = default;
};

// A node of `<input-logic>`.
struct Condition {
  enum class Kind : std::uint8_t {
    Inputs,  // one input, or a `<combine>`: each position is filled by the first input that has it
    And,
    Or
  };

  Kind kind = Kind::Inputs;

  // Empty when it has none.
  StringId name{};

  // At least one. Positions in `Action::inputs` for `Inputs`, and otherwise later conditions.
  std::vector<std::uint32_t> operands;

  // For `Inputs`: so many instances are enough once `wait` minutes have passed. Negative asks for
  // all of them.
  std::int64_t minimum = -1;
  std::int64_t wait = 0;

  bool operator==(const Condition&) const = default;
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

  // A bundle's kick-off time, before which no action is due.
  std::optional<time::Instant> kick_off;

  // Where the URIs of its events are when they leave that out, as `on_name_node` takes it. Empty
  // when the job names none, and in a plan of format 1.
  std::string name_node;

  bool operator==(const Action&) const = default;
};

// For each input, whether the action cannot start without it.
std::vector<bool> required_inputs(const Action& action);

// The path whose presence says that an instance is complete.
std::string flag_path(std::string_view uri, std::string_view done_flag);

// The same for an instance of one of the action's events, on the action's name node.
std::string flag_path(const Expressions& expressions, const Action& action, const Event& event,
                      std::string_view uri);

}  // namespace pwc::plan
