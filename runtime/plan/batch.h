// These types say what a PBC job does.

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/plan/expression.h"

namespace pwc::plan {

// A step's shell commands run in order, each as its own process.
struct Step {
  TextId id{};

  // The job type is given by its word: `sh`, or a declared type such as `hive`.
  StringId type{};

  List commands;

  bool operator==(const Step&) const = default;
};

struct HookProperty {
  enum class Form : std::uint8_t {
    String,   // one entry
    Strings,  // any number
    Json      // one entry that is a JSON value: a number, say
  };

  StringId name{};
  Form form = Form::String;
  List value;

  bool operator==(const HookProperty&) const = default;
};

struct Hook {
  enum class Kind : std::uint8_t {
    Retrial,
    SkipOnFail,
    DiscardOnFail,
    MailNotification,
    HttpNotification,
    SlackNotification
  };

  Kind kind = Kind::Retrial;
  std::vector<HookProperty> properties;

  bool operator==(const Hook&) const = default;
};

struct Batch {
  enum class State : std::uint8_t { Wait, Skip, Suspend };

  // A job that is no composite is its own single step.
  bool is_composite = false;
  std::vector<Step> steps;

  std::int64_t priority = 1;
  State state = State::Wait;

  // `start_after` and `exec_date` give this wall time, which is in the project's zone.
  std::optional<NumberId> start_after;

  std::optional<TextId> exec_node;
  std::optional<TextId> exec_host;
  std::vector<Hook> hooks;

  bool operator==(const Batch&) const = default;
};

}  // namespace pwc::plan
