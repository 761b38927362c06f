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

// A `<data-in>` or `<data-out>`.
struct Event {
  StringId name{};

  // In Oozie's order.
  List uris;

  // Empty when the URI itself is the sign that the data is there.
  StringId done_flag{};

  bool operator==(const Event&) const = default;
};

struct Property {
  StringId name{};
  TextId value{};

  bool operator==(const Property&) const = default;
};

struct Action {
  Controls controls;
  std::vector<Event> inputs;
  std::vector<Event> outputs;
  TextId app_path{};
  std::vector<Property> config;

  // Nothing when the workflow is remote.
  std::optional<Workflow> workflow;

  bool operator==(const Action&) const = default;
};

// The path whose presence says that an instance is complete.
std::string flag_path(std::string_view uri, std::string_view done_flag);

}  // namespace pwc::plan
