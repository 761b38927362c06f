#include "compiler/backend/airflow/job_settings.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/backend/airflow/expressions.h"
#include "compiler/backend/common/fixed_settings.h"

namespace pwc::backend::airflow {
namespace {

std::string notification_code(DagFile& file, const lower::Notification& notification) {
  Codes results;
  if (notification.is_on_success) {
    results.push_back(string_literal("succeeded"));
  }
  if (notification.is_on_failure) {
    results.push_back(string_literal("failed"));
  }

  Codes arguments{"on=" + list_of(results)};
  const auto add_text = [&](const lower::Setting& setting) {
    arguments.push_back(
        fmt::format("{}={}", setting.name, of_run(text_code(file, setting.text()))));
  };

  if (notification.kind == plan::Hook::Kind::SlackNotification) {
    add_text(notification.api_key);
    add_text(notification.channel);
    add_text(notification.username);
    return file.call("SlackHook", arguments);
  }

  if (notification.is_before_retries) {
    arguments.emplace_back("every_attempt=True");
  }
  if (notification.kind == plan::Hook::Kind::HttpNotification) {
    add_text(notification.callback_url);
    return file.call("PostHook", arguments);
  }

  arguments.push_back("to=" + of_run(list_of(item_codes(file, notification.to.entries))));
  return file.call("MailHook", arguments);
}

}  // namespace

Codes placement_arguments(DagFile& file, plan::JobId job) {
  constexpr std::int64_t max_priority = 2'000'000'000;

  const lower::Job& batch = file.context().jobs[job];
  Codes arguments;

  // Airflow starts higher numbers first. Both have 1 for the default.
  if (batch.priority != 1) {
    arguments.push_back(fmt::format("priority_weight={}",
                                    2 - std::clamp(batch.priority, -max_priority, max_priority)));
  }

  const auto place = [&](const std::optional<lower::Setting>& setting) {
    return setting ? fixed(*setting, job, file.context()).value() : "";
  };
  const std::string node = place(batch.node);
  const std::string host = place(batch.host);

  if (!host.empty()) {
    arguments.push_back("queue=" + string_literal((node.empty() ? "default" : node) + "@" + host));
  } else if (!node.empty()) {
    arguments.push_back("queue=" + string_literal(node));
  }
  return arguments;
}

Codes hook_arguments(DagFile& file, plan::JobId job) {
  const lower::Hooks& hooks = fixed_hooks(job, file.context());
  Codes arguments;

  if (hooks.retries) {
    arguments.push_back(fmt::format("retries={}", hooks.retries->count));
    arguments.push_back("retry_delay=" + file.duration(hooks.retries->interval));
  }
  if (hooks.on_failure == lower::Hooks::OnFailure::Skip) {
    arguments.emplace_back("skip_on_fail=True");
  } else if (hooks.on_failure == lower::Hooks::OnFailure::Discard) {
    arguments.emplace_back("discard_on_fail=True");
  }

  Codes notifications;
  for (const lower::Notification& notification : hooks.notifications) {
    notifications.push_back(notification_code(file, notification));
  }
  if (!notifications.empty()) {
    arguments.push_back("hooks=" + list_of(notifications));
  }
  return arguments;
}

}  // namespace pwc::backend::airflow
