#include "compiler/backend/common/hooks.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/shape.h"

namespace pwc::backend {
namespace {

class HookReader {
 public:
  HookReader(const plan::Hook& hook, plan::JobId job, const Context& context)
      : hook_(hook),
        job_(job),
        context_(context),
        expressions_(context.program.plan().expressions) {}

  // 0 for what is negative or no number.
  double number(std::string_view name) const {
    constexpr double largest = 1e9;
    double value = 0;
    return absl::SimpleAtod(string(name), &value) && value > 0 ? std::min(value, largest) : 0;
  }

  Notice notice() const {
    const plan::List url = list("callback_url");
    const bool is_slack = hook_.kind == plan::Hook::Kind::SlackNotification;

    return {.kind = hook_.kind,
            .is_on_success = is_on("succeeded", '0'),
            .is_on_failure = is_on("failed", '1'),
            .to = strings(is_slack ? "api_key" : "to"),
            .url = url.empty() ? context_.program.texts().store(ir::Text()) : url.front().text,
            .channel = string("channel"),
            .username = string("username")};
  }

 private:
  plan::List list(std::string_view name) const {
    for (const plan::HookProperty& property : hook_.properties) {
      if (expressions_.strings[property.name] == name) {
        return property.value;
      }
    }
    return {};
  }

  std::vector<std::string> strings(std::string_view name) const {
    const plan::List entries = list(name);
    const auto is_fixed = [&](const plan::Entry& entry) {
      return !entry.span && plan::is_undated(expressions_, entry);
    };

    if (!std::ranges::all_of(entries, is_fixed)) {
      context_.cannot_express(context_.program.origin(job_).job,
                              fmt::format("a hook whose `{}` changes with the date", name));
    }
    return plan::render(expressions_, entries, {.day = context_.program.plan().dates.first});
  }

  std::string string(std::string_view name) const {
    const std::vector<std::string> values = strings(name);
    return values.empty() ? "" : values.front();
  }

  // A result is given by its name or its exit code. A list that has a number in it is one JSON
  // value.
  bool is_on(std::string_view result, char code) const {
    return std::ranges::any_of(strings("on"), [&](const std::string& value) {
      const bool is_json = value.size() == 1 || value.starts_with('[');
      return absl::AsciiStrToLower(value).find(result) != std::string::npos ||
             (is_json && absl::StrContains(value, code));
    });
  }

  const plan::Hook& hook_;
  plan::JobId job_;
  const Context& context_;
  const plan::Expressions& expressions_;
};

}  // namespace

// Of two hooks that disagree, the inner one counts, which comes later.
Hooks hooks_of(plan::JobId job, const Context& context) {
  Hooks hooks;

  for (const plan::Hook& hook :
       std::get<plan::Batch>(context.program.plan().jobs[job].work).hooks) {
    const HookReader reader(hook, job, context);

    switch (hook.kind) {
      case plan::Hook::Kind::Retrial:
        hooks.retries = static_cast<std::int64_t>(std::max(reader.number("count"), 1.0)) - 1;
        hooks.retry_interval = static_cast<std::int64_t>(std::ceil(reader.number("interval")));
        break;
      case plan::Hook::Kind::SkipOnFail:
        hooks.failure = Hooks::Failure::IsSkipped;
        break;
      case plan::Hook::Kind::DiscardOnFail:
        hooks.failure = Hooks::Failure::IsDiscarded;
        break;
      default:
        hooks.notices.push_back(reader.notice());
    }
  }
  return hooks;
}

}  // namespace pwc::backend
