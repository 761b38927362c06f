// This file has Ruby's exceptions, and the part of Machine that reports.

#include "compiler/frontend/pbc/ruby/exceptions.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/frontend/pbc/partial/example.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc {
namespace {

constexpr std::size_t most_callers_shown = 8;
constexpr std::size_t longest_message_shown = 400;

// These steps pay for wording the finding. `Machine::NestingLevel` counts the unwinding.
constexpr std::int64_t steps_to_raise = 200;

}  // namespace

Instance& make_exception(Machine& machine, std::string_view type, const ir::Text& message) {
  auto& exception = machine.make<Instance>(&machine.builtin_class(type));
  exception.set(exception_message, machine.string(message));
  return exception;
}

void raise_exception(Machine& machine, const Value& exception) {
  machine.spend(steps_to_raise + std::ssize(machine.callers));

  const ir::Text message = to_text(machine, machine.send(exception, "message"));
  const std::string example = fmt::format("{}", Example(machine.witness(), message));
  std::string shown = fmt::format("{} ({})", support::shortened(example, longest_message_shown),
                                  type_name(machine, exception));

  throw RubyError{exception,
                  machine.finding(diagnostics::rules::ruby_error, machine.place, std::move(shown))};
}

void Machine::raise(std::string_view type, const ir::Text& message) {
  raise_exception(*this, make_exception(*this, type, message));
}

void Machine::refuse(std::string message, std::string help) {
  fail(diagnostics::rules::unsupported_ruby, std::move(message), std::move(help));
}

void Machine::fail(const diagnostics::Rule& rule, std::string message, std::string help) {
  Fatal fatal{finding(rule, place, std::move(message))};
  if (!help.empty()) {
    fatal.finding.help(std::move(help));
  }
  throw Fatal(std::move(fatal));
}

diagnostics::Diagnostic* Machine::warn(const diagnostics::Rule& rule, std::string message,
                                       std::string help) {
  const auto is_repeat = [&](const diagnostics::Diagnostic& earlier) {
    return earlier.rule == &rule && earlier.location == place;
  };
  if (std::ranges::any_of(findings, is_repeat)) {
    return nullptr;
  }

  findings.push_back(finding(rule, place, std::move(message)));
  if (!help.empty()) {
    findings.back().help(std::move(help));
  }
  return &findings.back();
}

diagnostics::Diagnostic Machine::finding(const diagnostics::Rule& rule, source::Location location,
                                         std::string message) const {
  diagnostics::Diagnostic found{&rule, rule.severity, std::move(message), location};

  for (auto caller = callers.rbegin(); caller != callers.rend(); ++caller) {
    // A recursion is shown once.
    const auto is_here = [&](const diagnostics::Note& note) {
      return note.location == caller->place;
    };
    if (caller->place == location || std::ranges::any_of(found.notes, is_here)) {
      continue;
    }

    if (found.notes.size() == most_callers_shown) {
      break;
    }
    found.note(caller->place, caller->name.empty()
                                  ? std::string(caller->lead)
                                  : fmt::format("{} `{}`", caller->lead, caller->name));
  }
  return found;
}

}  // namespace pwc::frontend::pbc
