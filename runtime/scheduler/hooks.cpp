#include "runtime/scheduler/hooks.h"

#include <algorithm>
#include <string_view>

#include <fmt/core.h>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/hook_settings.h"

namespace pwc::scheduler {
namespace {

using HookKind = plan::Hook::Kind;

class HookProperties {
 public:
  HookProperties(const plan::Expressions& expressions, const plan::Hook& hook,
                 const plan::Moment& moment)
      : expressions_(expressions), hook_(hook), moment_(moment) {}

  std::vector<std::string> strings(std::string_view name) const {
    return plan::render(expressions_, plan::hook_setting(expressions_, hook_, name), moment_);
  }

  std::string string(std::string_view name) const {
    const std::vector<std::string> values = strings(name);
    return values.empty() ? "" : values.front();
  }

  double number(std::string_view name) const { return plan::hook_number(string(name)); }

  bool is_on(bool has_succeeded) const { return plan::covers_result(strings("on"), has_succeeded); }

 private:
  const plan::Expressions& expressions_;
  const plan::Hook& hook_;
  const plan::Moment& moment_;
};

Notification notification_of(HookKind kind, const HookProperties& properties, bool has_succeeded) {
  if (kind == HookKind::MailNotification) {
    return {Notification::Kind::Mail, has_succeeded, properties.strings("to")};
  }
  if (kind == HookKind::HttpNotification) {
    return {Notification::Kind::Http, has_succeeded, {properties.string("callback_url")}};
  }
  return {Notification::Kind::Slack,
          has_succeeded,
          {properties.string("api_key")},
          properties.string("channel"),
          properties.string("username")};
}

// Of a group's `retrial` and a job's own, the job's counts.
const plan::Hook* innermost_retrial(const std::vector<plan::Hook>& hooks) {
  const auto found =
      std::ranges::find(hooks.rbegin(), hooks.rend(), HookKind::Retrial, &plan::Hook::kind);
  return found == hooks.rend() ? nullptr : &*found;
}

}  // namespace

HookResult apply_hooks(const plan::Expressions& expressions, const std::vector<plan::Hook>& hooks,
                       const plan::Moment& moment, bool has_succeeded, std::int64_t failures,
                       bool is_stopped) {
  const plan::Hook* retrial = has_succeeded || is_stopped ? nullptr : innermost_retrial(hooks);
  const auto attempts = static_cast<std::int64_t>(
      retrial == nullptr ? 0 : HookProperties(expressions, *retrial, moment).number("count"));
  const bool will_retry = retrial != nullptr && failures < attempts;

  HookResult result{.state = has_succeeded ? State::Succeeded : State::Failed};
  for (const plan::Hook& hook : hooks) {
    const HookProperties properties(expressions, hook, moment);

    switch (hook.kind) {
      case HookKind::Retrial:
        if (will_retry && &hook == retrial) {
          const std::chrono::duration<double> interval(properties.number("interval"));
          result.state = State::Waiting;
          result.retry_interval = std::chrono::ceil<Duration>(interval);
          result.remark = fmt::format("attempt {} of {}", failures, attempts);
          return result;
        }
        break;

      case HookKind::SkipOnFail:
      case HookKind::DiscardOnFail:
        if (!has_succeeded && !is_stopped) {
          const bool skips = hook.kind == HookKind::SkipOnFail;
          result.state = skips ? State::Succeeded : State::Discarded;
          result.remark = skips ? "skip_on_fail" : "discard_on_fail";
        }
        break;

      default:
        if (properties.is_on(has_succeeded) &&
            !(will_retry && hook.kind == HookKind::SlackNotification)) {
          result.notifications.push_back(notification_of(hook.kind, properties, has_succeeded));
        }
    }
  }
  return result;
}

}  // namespace pwc::scheduler
