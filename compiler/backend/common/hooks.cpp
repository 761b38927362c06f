#include "compiler/backend/common/hooks.h"

#include <algorithm>
#include <cmath>

#include "compiler/backend/common/fixed_values.h"
#include "runtime/plan/hook_settings.h"

namespace pwc::backend {
namespace {

class HookReader {
 public:
  HookReader(const plan::Hook& hook, plan::JobId job, const Context& context)
      : hook_(hook), job_(job), context_(context) {}

  Retrial retrial() const {
    return {.retries = static_cast<std::int64_t>(std::max(number("count"), 1.0)) - 1,
            .interval = static_cast<std::int64_t>(std::ceil(number("interval")))};
  }

  Notice notice(bool is_before_retrial) const {
    return {.kind = hook_.kind,
            .is_on_success = is_on(/*has_succeeded=*/true),
            .is_on_failure = is_on(/*has_succeeded=*/false),
            .is_before_retrial = is_before_retrial,
            .to = list("to"),
            .callback_url = text("callback_url"),
            .api_key = text("api_key"),
            .channel = text("channel"),
            .username = text("username")};
  }

 private:
  plan::List list(std::string_view name) const {
    return plan::hook_setting(context_.program.plan().expressions, hook_, name);
  }

  plan::TextId text(std::string_view name) const {
    const plan::List entries = list(name);
    return entries.empty() ? context_.program.texts().store(ir::Text()) : entries.front().text;
  }

  double number(std::string_view name) const {
    return plan::hook_number(fixed_value(text(name), name, job_, context_));
  }

  bool is_on(bool has_succeeded) const {
    return plan::covers_result(fixed_values(list("on"), "on", job_, context_), has_succeeded);
  }

  const plan::Hook& hook_;
  plan::JobId job_;
  const Context& context_;
};

}  // namespace

// Of two hooks that disagree, the inner one counts, which comes later.
Hooks hooks_of(plan::JobId job, const Context& context) {
  using Kind = plan::Hook::Kind;

  const auto& batch = std::get<plan::Batch>(context.program.plan().jobs[job].work);
  auto retrials_left = std::ranges::count(batch.hooks, Kind::Retrial, &plan::Hook::kind);
  Hooks hooks;

  for (const plan::Hook& hook : batch.hooks) {
    const HookReader reader(hook, job, context);

    switch (hook.kind) {
      case Kind::Retrial:
        if (--retrials_left == 0) {
          hooks.retrial = reader.retrial();
        }
        break;
      case Kind::SkipOnFail:
        hooks.failure = Hooks::Failure::IsSkipped;
        break;
      case Kind::DiscardOnFail:
        hooks.failure = Hooks::Failure::IsDiscarded;
        break;
      default:
        hooks.notices.push_back(reader.notice(retrials_left > 0));
    }
  }
  return hooks;
}

}  // namespace pwc::backend
