#include "runtime/process/notifier.h"

#include <optional>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "runtime/el/secrets.h"
#include "runtime/plan/hook_settings.h"
#include "runtime/process/mail.h"
#include "runtime/support/escapes.h"
#include "runtime/support/json.h"
#include "runtime/support/uri.h"

namespace pwc::process {
namespace {

using scheduler::Notification;

constexpr std::chrono::seconds notification_time_limit(60);

const char* result_word(const Notification& notification) {
  return notification.has_succeeded ? "SUCCEEDED" : "FAILED";
}

// The text becomes a value in curl's configuration syntax.
std::string curl_string(const std::string& text) {
  return '"' +
         absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}}) +
         '"';
}

}  // namespace

Notifier::Notifier(const JobFiles& files, EventLoop& loop, OnWarning on_warning)
    : files_(files), tools_(loop, notification_time_limit), on_warning_(std::move(on_warning)) {}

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
  const std::string subject = "the mail about " + record.id;
  Mail mail{.to = notification.to,
            .subject = record.id + (notification.has_succeeded ? " succeeded" : " failed")};
  if (!mail.is_addressed()) {
    warn(subject, "it has no address, or one with a control character");
    return;
  }

  mail.body =
      fmt::format("{} on {}.\nLog: {}\n", mail.subject, host_name(), files_.log(record).string());
  if (!notification.has_succeeded) {
    mail.body += fmt::format("\n$ {}\n{}\n\nIt {}.\n", record.progress.command,
                             files_.log_tail(record), record.progress.note);
  }

  const auto on_result = [this, subject](const ToolResult& result) {
    if (result.exit_code != 0) {
      warn(subject, result.problem);
    }
  };
  tools_.run({"mail", {sendmail_words(*notification.plan, mail)}, compose(mail), on_result});
}

void Notifier::post_to_slack(const Notification& notification, const store::Record& record) {
  const std::string subject = "the Slack message about " + record.id;
  const std::string variable = plan::slack_variable(notification.to.front());

  const std::optional<std::string> url = el::find_secret(variable);
  if (!url) {
    warn(subject, variable + " is not set");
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

// The address may be a secret, so it goes through the input and never shows in a list of processes.
void Notifier::post(const plan::Plan& plan, const std::string& url, const std::string& json,
                    const std::string& subject) {
  std::vector<std::string> words = program_words(plan, "curl");
  words.insert(words.end(),
               {"--silent", "--show-error", "--fail", "--globoff", "--proto", "=http,https",
                "--max-time", "15", "--retry", "2", "--header", "Content-Type: application/json",
                "--output", "/dev/null", "--write-out", "%{http_code}", "--config", "-"});

  // A redirect is no failure to curl. It is not followed, since it often leads to a login page,
  // which would take the post and drop it.
  const auto on_result = [this, subject](const ToolResult& result) {
    if (result.exit_code != 0) {
      warn(subject, result.problem);
    } else if (result.output.starts_with('3')) {
      warn(subject, fmt::format("the server answered with the redirect {}; use the address that it "
                                "leads to",
                                result.output));
    }
  };

  tools_.run({support::split_uri(url).origin,
              {std::move(words)},
              fmt::format("url = {}\ndata-raw = {}\n", curl_string(url), curl_string(json)),
              on_result});
}

void Notifier::warn(const std::string& subject, const std::string& problem) const {
  on_warning_(fmt::format("could not send {}: {}", subject, problem));
}

}  // namespace pwc::process
