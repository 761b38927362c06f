#include "compiler/lower/hooks.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/plan/hook_settings.h"

namespace pwc::lower {
namespace {

class HookReader {
 public:
  HookReader(ir::Program& program, const plan::Hook& hook, Hooks& hooks)
      : program_(program), hook_(hook), hooks_(hooks) {}

  Retries retries() {
    return {.count = static_cast<std::int64_t>(std::max(number("count"), 1.0)) - 1,
            .interval = static_cast<std::int64_t>(std::ceil(number("interval")))};
  }

  Notification notification(bool is_before_retries) {
    const std::vector<std::string> results = fixed(list("on")).values;

    return {.kind = hook_.kind,
            .is_on_success = plan::covers_result(results, /*has_succeeded=*/true),
            .is_on_failure = plan::covers_result(results, /*has_succeeded=*/false),
            .is_before_retries = is_before_retries,
            .to = list("to"),
            .callback_url = text("callback_url"),
            .api_key = text("api_key"),
            .channel = text("channel"),
            .username = text("username")};
  }

 private:
  plan::List entries_of(std::string_view name) const {
    return plan::hook_setting(program_.plan().expressions, hook_, name);
  }

  Setting list(std::string_view name) const {
    return lower_setting(program_.plan(), name, entries_of(name));
  }

  Setting text(std::string_view name) const {
    const plan::List entries = entries_of(name);
    const plan::TextId first =
        entries.empty() ? program_.texts().store(ir::Text()) : entries.front().text;
    return lower_setting(program_.plan(), name, {plan::Entry{first}});
  }

  double number(std::string_view name) { return plan::hook_number(fixed(text(name)).value()); }

  Setting fixed(Setting setting) {
    if (setting.varies) {
      hooks_.varying_settings.push_back(setting.name);
    }
    return setting;
  }

  ir::Program& program_;
  const plan::Hook& hook_;
  Hooks& hooks_;
};

}  // namespace

// Of two hooks that disagree, the inner one counts, which comes later.
Hooks lower_hooks(ir::Program& program, const plan::Batch& batch) {
  using Kind = plan::Hook::Kind;

  auto retrials_left = std::ranges::count(batch.hooks, Kind::Retrial, &plan::Hook::kind);
  Hooks hooks;

  for (const plan::Hook& hook : batch.hooks) {
    HookReader reader(program, hook, hooks);

    switch (hook.kind) {
      case Kind::Retrial:
        if (--retrials_left == 0) {
          hooks.retries = reader.retries();
        }
        break;
      case Kind::SkipOnFail:
        hooks.on_failure = Hooks::OnFailure::Skip;
        break;
      case Kind::DiscardOnFail:
        hooks.on_failure = Hooks::OnFailure::Discard;
        break;
      default:
        hooks.notifications.push_back(reader.notification(retrials_left > 0));
    }
  }
  return hooks;
}

}  // namespace pwc::lower
