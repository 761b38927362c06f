#include "compiler/backend/airflow/job_settings.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/backend/airflow/expressions.h"
#include "compiler/backend/common/fixed_values.h"
#include "compiler/backend/common/hooks.h"

namespace pwc::backend::airflow {
namespace {

std::string notice_code(DagFile& file, const Notice& notice) {
  Codes results;
  if (notice.is_on_success) {
    results.push_back(string_literal("succeeded"));
  }
  if (notice.is_on_failure) {
    results.push_back(string_literal("failed"));
  }

  Codes arguments{"on=" + list_of(results)};
  const auto add_text = [&](const std::string& name, plan::TextId text) {
    arguments.push_back(name + "=" + of_run(text_code(file, text)));
  };

  if (notice.kind == plan::Hook::Kind::SlackNotification) {
    add_text("api_key", notice.api_key);
    add_text("channel", notice.channel);
    add_text("username", notice.username);
    return file.call("SlackHook", arguments);
  }

  if (notice.is_before_retrial) {
    arguments.emplace_back("every_attempt=True");
  }
  if (notice.kind == plan::Hook::Kind::HttpNotification) {
    add_text("callback_url", notice.callback_url);
    return file.call("PostHook", arguments);
  }

  arguments.push_back("to=" + of_run(list_of(item_codes(file, notice.to))));
  return file.call("MailHook", arguments);
}

}  // namespace

Codes placement_arguments(DagFile& file, plan::JobId job) {
  constexpr std::int64_t max_priority = 2'000'000'000;

  const auto& batch = std::get<plan::Batch>(file.plan().jobs[job].work);
  Codes arguments;

  // Airflow starts higher numbers first. Both have 1 for the default.
  if (batch.priority != 1) {
    arguments.push_back(fmt::format("priority_weight={}",
                                    2 - std::clamp(batch.priority, -max_priority, max_priority)));
  }

  const auto place = [&](const std::optional<plan::TextId>& text, std::string_view setting) {
    return text ? fixed_value(*text, setting, job, file.context()) : "";
  };
  const std::string node = place(batch.exec_node, "exec_node");
  const std::string host = place(batch.exec_host, "exec_host");

  if (!host.empty()) {
    arguments.push_back("queue=" + string_literal((node.empty() ? "default" : node) + "@" + host));
  } else if (!node.empty()) {
    arguments.push_back("queue=" + string_literal(node));
  }
  return arguments;
}

Codes hook_arguments(DagFile& file, plan::JobId job) {
  const Hooks hooks = hooks_of(job, file.context());
  Codes arguments;

  if (hooks.retrial) {
    arguments.push_back(fmt::format("retries={}", hooks.retrial->retries));
    arguments.push_back("retry_delay=" + file.duration(hooks.retrial->interval));
  }
  if (hooks.failure == Hooks::Failure::IsSkipped) {
    arguments.emplace_back("skip_on_fail=True");
  }

  Codes notices;
  for (const Notice& notice : hooks.notices) {
    notices.push_back(notice_code(file, notice));
  }
  if (!notices.empty()) {
    arguments.push_back("hooks=" + list_of(notices));
  }
  return arguments;
}

}  // namespace pwc::backend::airflow
