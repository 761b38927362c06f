#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "compiler/frontend/pbc/dsl/job.h"
#include "compiler/frontend/pbc/dsl/words.h"
#include "compiler/frontend/pbc/partial/example.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/unset.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::pbc {
namespace {
namespace hooks {

using Kind = plan::Hook::Kind;

struct HookDescription {
  std::string_view word;
  Kind kind;
  std::vector<std::string> properties;
};

const HookDescription& describe(std::string_view word) {
  static const std::array<HookDescription, 6> all{{
      {"retrial", Kind::Retrial, {"count", "interval"}},
      {"skip_on_fail", Kind::SkipOnFail, {}},
      {"discard_on_fail", Kind::DiscardOnFail, {}},
      {"mail_notification", Kind::MailNotification, {"to", "on"}},
      {"http_notification", Kind::HttpNotification, {"callback_url", "on"}},
      {"slack_notification", Kind::SlackNotification, {"api_key", "channel", "username", "on"}},
  }};
  return *std::ranges::find(all, word, &HookDescription::word);
}

[[noreturn]] void reject(Machine& machine, std::string message, std::string help = "") {
  machine.fail(diagnostics::rules::invalid_hook, std::move(message), std::move(help));
}

std::vector<Value> one_or_many(Machine& machine, const Value& value) {
  return value.is<Array>() ? value.as<Array>()->items(machine) : std::vector{value};
}

void check_outcome(Machine& machine, const Value& value) {
  std::string word = machine.witness().pin(to_text(machine, value));
  std::ranges::transform(word, word.begin(), [](unsigned char byte) { return std::tolower(byte); });

  // The numbers are Patriot's exit codes.
  const bool is_code = value.is<Integer>() && (word == "0" || word == "1");
  if (word != "succeeded" && word != "failed" && !is_code) {
    reject(machine, fmt::format("a job does not end as `{}`", word),
           "`on` takes 'succeeded', 'failed', or a list of them");
  }
}

void check_count(Machine& machine, const Param& property) {
  const Value& value = property.value;
  const bool is_number = value.is<Integer>() || (value.is<Float>() && property.name == "interval");

  if (!is_number || is_less(machine, value, 0)) {
    reject(machine,
           fmt::format("`{}` must be a number that is not negative, and is {}", property.name,
                       Example(machine.witness(), inspect(machine, value))));
  }
}

void check_text(Machine& machine, const Param& property, const Value& value) {
  if (!value.is<String>() && !value.is<Symbol>()) {
    reject(machine,
           fmt::format("`{}` must be a string, not {}", property.name, type_name(machine, value)));
  }

  const ir::Text text = to_text(machine, value);
  const std::string_view start = text.literal_before(0);
  if (property.name == "callback_url" && !start.starts_with("http://") &&
      !start.starts_with("https://")) {
    reject(machine, "`callback_url` must start with http:// or https://");
  }

  if (text.literals().find("#{") != std::string::npos) {
    machine.warn(diagnostics::rules::ignored_setting,
                 fmt::format("the `#{{...}}` in `{}` is never evaluated", property.name),
                 "late evaluation does not reach hooks: use double quotes");
  }
}

void check_property(Machine& machine, const Param& property) {
  expect_all_set(machine, property.value);

  if (property.name == "count" || property.name == "interval") {
    check_count(machine, property);
  } else if (property.name == "on") {
    for (const Value& value : one_or_many(machine, property.value)) {
      check_outcome(machine, value);
    }
  } else if (property.name == "to") {
    for (const Value& value : one_or_many(machine, property.value)) {
      check_text(machine, property, value);
    }
  } else {
    check_text(machine, property, property.value);
  }
}

void check(Machine& machine, const HookDescription& description, const Hook& hook) {
  std::vector<std::string> unknown;
  for (const Param& property : hook.properties) {
    if (std::ranges::find(description.properties, property.name) == description.properties.end()) {
      unknown.push_back(property.name);
    } else {
      check_property(machine, property);
    }
  }

  for (const std::string& name : description.properties) {
    if (std::ranges::find(hook.properties, name, &Param::name) == hook.properties.end()) {
      const std::optional<std::string> slip = support::near_match(name, unknown);
      diagnostics::Diagnostic finding =
          machine.finding(diagnostics::rules::invalid_hook, machine.place,
                          fmt::format("`{}` has no `{}`", description.word, name));
      if (slip) {
        finding.help(fmt::format("is `{}` a slip for it?", *slip)).fix(*slip, name);
      } else {
        finding.help(fmt::format("add `'{}' => ...`", name));
      }
      throw Fatal{std::move(finding)};
    }
  }

  if (!unknown.empty()) {
    machine.warn(diagnostics::rules::ignored_setting,
                 fmt::format("`{}` has no use for `{}`", description.word, unknown.front()));
  }
}

Value add_hook(Call& call) {
  Machine& machine = call.machine;
  Job& job = changed_job(call);

  const HookDescription& description = describe(call.name);
  Hook hook{.kind = description.kind, .place = machine.place};
  if (call.size() > 0) {
    for (const auto& [key, value] : std::vector(call.hash(0).entries())) {
      merge_param(machine, hook.properties,
                  {expect_word(machine, key), true, value, machine.place});
    }
  }

  check(machine, description, hook);
  machine.reserve_elements(job.hooks.size() + 1, 2);
  job.hooks.push_back(std::move(hook));
  return {};
}

}  // namespace hooks
}  // namespace

void add_hook_words(Library& library) {
  library.define_class(job_class::base)
      .methods.add({
          {"retrial skip_on_fail discard_on_fail", hooks::add_hook, {0, 1}},
          {"mail_notification http_notification slack_notification", hooks::add_hook, {0, 1}},
      });
}

}  // namespace pwc::frontend::pbc
