#include "compiler/backend/airflow/job_settings.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "compiler/backend/airflow/expressions.h"
#include "runtime/plan/evaluate.h"
#include "runtime/plan/producers.h"
#include "runtime/plan/shape.h"

namespace pwc::backend::airflow {
namespace {

using HookKind = plan::Hook::Kind;

std::int64_t limit_of_id(const plan::Plan& plan, const std::string& id) {
  const plan::TimeLimit* best = nullptr;

  for (const plan::TimeLimit& limit : plan.time_limits) {
    const bool is_longer = best == nullptr || limit.pattern.size() > best->pattern.size();
    if (is_longer && plan::matches_pattern(limit.pattern, id)) {
      best = &limit;
    }
  }
  return best == nullptr ? 0 : best->seconds;
}

// Whether a pattern can tell the runs of a job apart: by digits, or by words such as `Mon`.
bool may_differ_by_run(const plan::Plan& plan, plan::TextId id) {
  const plan::Shape shape = plan::shape_of(plan.expressions, id);
  const bool has_words = std::ranges::any_of(shape.pieces, [](const plan::Piece& piece) {
    return !std::holds_alternative<plan::Literal>(piece) &&
           !std::holds_alternative<plan::Digits>(piece);
  });

  return std::ranges::any_of(plan.time_limits, [&](const plan::TimeLimit& limit) {
    const std::string_view pattern = limit.pattern;
    const std::string_view head = pattern.substr(0, pattern.find('*'));
    const std::size_t shared = std::min(head.size(), shape.prefix.size());

    return head.substr(0, shared) == shape.prefix.substr(0, shared) &&
           (has_words || std::ranges::any_of(pattern.substr(shared), absl::ascii_isdigit));
  });
}

// Nothing, and an error, if they differ from day to day.
std::vector<std::string> fixed_values(DagFile& file, const plan::List& list,
                                      std::string_view what) {
  const plan::Expressions& expressions = file.plan().expressions;

  if (!std::ranges::all_of(
          list, [&](const plan::Entry& entry) { return plan::is_undated(expressions, entry); })) {
    file.cannot_express(fmt::format("`{}` that changes with the date", what))
        .help("choose among fixed values with `if`");
    return {};
  }
  return plan::render(expressions, list, {});
}

class HookReader {
 public:
  HookReader(DagFile& file, const plan::Hook& hook) : file_(file), hook_(hook) {}

  // 0 for what is negative or no number.
  double number(std::string_view name) const {
    constexpr double largest = 1e9;
    const std::vector<std::string> values = fixed_values(file_, list(name), name);

    double value = 0;
    const bool is_number = !values.empty() && absl::SimpleAtod(values.front(), &value);
    return is_number && value > 0 ? std::min(value, largest) : 0;
  }

  std::string notification(bool is_before_retrial) const {
    Codes arguments{"on=" + results()};
    if (hook_.kind == HookKind::SlackNotification) {
      arguments.insert(arguments.end(), {text("api_key"), text("channel"), text("username")});
      return file_.call("SlackHook", arguments);
    }

    if (is_before_retrial) {
      arguments.emplace_back("every_attempt=True");
    }
    if (hook_.kind == HookKind::HttpNotification) {
      arguments.push_back(text("callback_url"));
      return file_.call("PostHook", arguments);
    }
    arguments.push_back("to=" + of_run(list_of(item_codes(file_, list("to")))));
    return file_.call("MailHook", arguments);
  }

 private:
  plan::List list(std::string_view name) const {
    for (const plan::HookProperty& property : hook_.properties) {
      if (file_.plan().expressions.strings[property.name] == name) {
        return property.value;
      }
    }
    return {};
  }

  std::string text(const std::string& name) const {
    const plan::List value = list(name);
    return name + "=" + of_run(value.empty() ? "\"\"" : text_code(file_, value.front().text));
  }

  // Patriot takes its exit codes, 0 and 1, or any text that holds a result's name.
  std::string results() const {
    Codes results;
    const std::vector<std::string> values = fixed_values(file_, list("on"), "on");

    for (const auto& result : {std::pair{"succeeded", '0'}, {"failed", '1'}}) {
      if (std::ranges::any_of(values, [&](const std::string& value) {
            const bool is_json = value.size() == 1 || value.starts_with('[');
            return absl::StrContains(absl::AsciiStrToLower(value), result.first) ||
                   (is_json && absl::StrContains(value, result.second));
          })) {
        results.push_back(string_literal(result.first));
      }
    }
    return list_of(results);
  }

  DagFile& file_;
  const plan::Hook& hook_;
};

}  // namespace

std::int64_t time_limit_of(DagFile& file, const Task& task) {
  // As far as a coordinator's runs are compared.
  constexpr plan::Day max_days = 75'000;
  constexpr std::size_t max_runs = 100'000;

  const plan::Plan& plan = file.plan();
  if (plan.time_limits.empty()) {
    return 0;
  }

  std::set<std::int64_t> limits;
  for (const plan::JobId id : task.variants) {
    const plan::Job& job = plan.jobs[id];
    const plan::DateRange life = plan::extent(plan.schedules[job.schedule], plan.zone);
    const std::size_t wanted = may_differ_by_run(plan, job.id) ? max_runs : 1;

    std::size_t seen = 0;
    for (plan::Day first = life.first, days = 1;
         seen < wanted && first <= std::min(life.last, life.first + max_days);
         first += days, days *= 2) {
      for (const plan::Moment& run :
           plan::runs_on(plan.schedules[job.schedule], {first, first + days - 1}, plan.zone)) {
        limits.insert(limit_of_id(plan, plan::render(plan.expressions, job.id, run)));
        ++seen;
      }
    }
  }

  if (limits.size() > 1) {
    file.cannot_express("a time limit that holds for only some runs of a job")
        .help("in [time_limits], write `*` for the part of the id that changes");
  }
  return limits.empty() ? 0 : *limits.begin();
}

Codes placement_arguments(DagFile& file, const plan::Batch& batch) {
  constexpr std::int64_t max_priority = 2'000'000'000;
  Codes arguments;

  // Airflow starts higher numbers first. Both have 1 for the default.
  if (batch.priority != 1) {
    arguments.push_back(fmt::format("priority_weight={}",
                                    2 - std::clamp(batch.priority, -max_priority, max_priority)));
  }

  const auto fixed = [&](const std::optional<plan::TextId>& text, std::string_view what) {
    const auto values = text ? fixed_values(file, {{*text}}, what) : std::vector<std::string>();
    return values.empty() ? "" : values.front();
  };
  const std::string node = fixed(batch.exec_node, "exec_node");
  const std::string host = fixed(batch.exec_host, "exec_host");

  if (!host.empty()) {
    arguments.push_back("queue=" + string_literal((node.empty() ? "default" : node) + "@" + host));
  } else if (!node.empty()) {
    arguments.push_back("queue=" + string_literal(node));
  }
  return arguments;
}

Codes hook_arguments(DagFile& file, const plan::Batch& batch) {
  // Of a group's `retrial` and a job's own, the job's counts.
  const auto innermost = std::ranges::find(batch.hooks.rbegin(), batch.hooks.rend(),
                                           HookKind::Retrial, &plan::Hook::kind);
  const plan::Hook* retrial = innermost == batch.hooks.rend() ? nullptr : &*innermost;

  Codes arguments;
  Codes notifications;
  bool is_before_retrial = retrial != nullptr;
  bool skips = false;

  for (const plan::Hook& hook : batch.hooks) {
    const HookReader reader(file, hook);

    if (&hook == retrial) {
      is_before_retrial = false;
      const auto attempts = static_cast<std::int64_t>(reader.number("count"));
      const auto seconds = static_cast<std::int64_t>(std::ceil(reader.number("interval")));
      arguments = {fmt::format("retries={}", std::max<std::int64_t>(attempts - 1, 0)),
                   "retry_delay=" + file.duration(seconds)};
    } else if (hook.kind == HookKind::SkipOnFail || hook.kind == HookKind::DiscardOnFail) {
      skips = hook.kind == HookKind::SkipOnFail;
    } else if (hook.kind != HookKind::Retrial) {
      notifications.push_back(reader.notification(is_before_retrial));
    }
  }

  if (skips) {
    arguments.emplace_back("skip_on_fail=True");
  }
  if (!notifications.empty()) {
    arguments.push_back("hooks=" + list_of(notifications));
  }
  return arguments;
}

}  // namespace pwc::backend::airflow
