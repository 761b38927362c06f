#include "runtime/process/notifier.h"

#include <optional>
#include <utility>

#include <fmt/core.h>

#include "runtime/el/secrets.h"
#include "runtime/plan/hook_settings.h"
#include "runtime/process/log.h"
#include "runtime/support/escapes.h"
#include "runtime/support/json.h"

namespace pwc::process {
namespace {

using scheduler::Notification;

constexpr std::chrono::seconds notification_time_limit(60);

const char* result_word(const Notification& notification) {
  return notification.has_succeeded ? "SUCCEEDED" : "FAILED";
}

}  // namespace

Notifier::Notifier(const JobFiles& files, EventLoop& loop, OnWarning on_warning)
    : files_(files), sender_(loop, notification_time_limit), on_warning_(std::move(on_warning)) {}

void Notifier::send(const Notification& notification, const store::Record& record) {
  switch (notification.kind) {
    case Notification::Kind::Mail:
      mail(notification, record);
      break;
    case Notification::Kind::Http:
      post(*notification.plan, notification.to.front(),
           support::to_json_text({{"job_id", record.id}, {"state", result_word(notification)}}),
           "the HTTP notification of " + record.id);
      break;
    case Notification::Kind::Slack:
      post_to_slack(notification, record);
      break;
  }
}

void Notifier::mail(const Notification& notification, const store::Record& record) {
  Mail mail{.to = notification.to,
            .subject = record.id + (notification.has_succeeded ? " succeeded" : " failed")};

  mail.body =
      fmt::format("{} on {}.\nLog: {}\n", mail.subject, host_name(), files_.log(record).string());
  if (!notification.has_succeeded) {
    mail.body += fmt::format("\n$ {}\n{}\n\nIt {}.\n", record.progress.command,
                             last_output(log_files(files_.log(record))), record.progress.note);
  }

  sender_.mail(*notification.plan, mail, warn_about("the mail about " + record.id));
}

void Notifier::post_to_slack(const Notification& notification, const store::Record& record) {
  const std::string subject = "the Slack message about " + record.id;
  const std::string variable = plan::slack_variable(notification.to.front());

  const std::optional<std::string> url = el::find_secret(variable);
  if (!url) {
    sender_.refuse(variable + " is not set", warn_about(subject));
    return;
  }

  // Slack reads `&`, `<` and `>` as markup.
  const std::string id = support::markup_escaped(record.id);
  post(*notification.plan, *url,
       support::to_json_text(
           {{"channel", notification.channel},
            {"username", notification.username},
            {"icon_emoji", notification.has_succeeded ? ":white_check_mark:" : ":x:"},
            {"text", fmt::format("{} {} on {}", id, result_word(notification), host_name())}}),
       subject);
}

void Notifier::post(const plan::Plan& plan, const std::string& url, const std::string& json,
                    const std::string& subject) {
  constexpr int retries = 2;
  sender_.post(plan, url, json, retries, warn_about(subject));
}

Sender::OnEnd Notifier::warn_about(std::string subject) const {
  return [this, subject = std::move(subject)](const std::string& problem) {
    if (!problem.empty()) {
      on_warning_(fmt::format("could not send {}: {}", subject, problem));
    }
  };
}

}  // namespace pwc::process
