#include "runtime/process/notifier.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "runtime/process/json.h"

namespace pwc::process {
namespace {

using scheduler::Notification;

constexpr std::chrono::seconds notification_time_limit(60);

const char* result_word(const Notification& notification) {
  return notification.has_succeeded ? "SUCCEEDED" : "FAILED";
}

bool has_control(const std::string& text) {
  return std::ranges::any_of(text, absl::ascii_iscntrl);
}

// RFC 2047, in words that are short enough and hold whole characters.
std::string header_text(const std::string& text) {
  constexpr std::size_t word_bytes = 39;
  constexpr std::size_t max_plain_size = 900;

  const bool is_plain =
      std::ranges::all_of(text, absl::ascii_isprint) && text.find("=?") == std::string::npos;
  if (is_plain && text.size() <= max_plain_size) {
    return text;
  }

  std::vector<std::string> words;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    end = std::min(start + word_bytes, text.size());
    while (end < text.size() && end > start + 1 && (text[end] & 0xc0) == 0x80) {
      --end;
    }
    words.push_back("=?UTF-8?B?" + absl::Base64Escape(text.substr(start, end - start)) + "?=");
  }
  return absl::StrJoin(words, "\n ");
}

// A value in curl's configuration syntax.
std::string curl_string(const std::string& text) {
  return '"' +
         absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}}) +
         '"';
}

std::string slack_variable(const std::string& key) {
  std::string name = "PWC_SLACK_URL_" + absl::AsciiStrToUpper(key);
  std::ranges::replace_if(
      name, [](char byte) { return !absl::ascii_isalnum(byte); }, '_');
  return name;
}

}  // namespace

Notifier::Notifier(const JobFiles& files, EventLoop& loop, OnWarning on_warning)
    : files_(files), helpers_(loop, notification_time_limit), on_warning_(std::move(on_warning)) {}

void Notifier::send(const Notification& notification, const store::Record& record) {
  switch (notification.kind) {
    case Notification::Kind::Mail:
      mail(notification, record);
      break;
    case Notification::Kind::Http:
      post(*notification.plan, notification.to.front(),
           json_object({{"job_id", record.id}, {"state", result_word(notification)}}),
           "the HTTP notification of " + record.id);
      break;
    case Notification::Kind::Slack:
      post_to_slack(notification, record);
      break;
  }
}

// The recipients are arguments, so no header can add one.
void Notifier::mail(const Notification& notification, const store::Record& record) {
  const std::string subject = "the mail about " + record.id;
  if (notification.to.empty() || std::ranges::any_of(notification.to, has_control)) {
    warn(subject, "it has no address, or one with a control character");
    return;
  }

  std::string message;
  if (const char* sender = std::getenv("PWC_MAIL_FROM");
      sender != nullptr && !has_control(sender)) {
    message = fmt::format("From: {}\n", sender);
  }

  const std::string headline = record.id + (notification.has_succeeded ? " succeeded" : " failed");
  message += fmt::format(
      "To: {}\nSubject: {}\nMIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n"
      "Content-Transfer-Encoding: 8bit\nAuto-Submitted: auto-generated\n\n{} on {}.\nLog: {}\n",
      absl::StrJoin(notification.to, ",\n "), header_text(headline), headline, host_name(),
      files_.log(record).string());

  if (!notification.has_succeeded) {
    message += fmt::format("\n$ {}\n{}\n\nIt {}.\n", record.progress.command,
                           files_.log_tail(record), record.progress.note);
  }

  std::vector<std::string> words = program_words(*notification.plan, "sendmail");
  words.insert(words.end(), {"-i", "--"});
  words.insert(words.end(), notification.to.begin(), notification.to.end());
  call(std::move(words), std::move(message), subject);
}

void Notifier::post_to_slack(const Notification& notification, const store::Record& record) {
  const std::string subject = "the Slack message about " + record.id;
  const std::string variable = slack_variable(notification.to.front());

  const char* url = std::getenv(variable.c_str());
  if (url == nullptr) {
    warn(subject, variable + " is not set");
    return;
  }

  // Slack reads these three as markup.
  const std::string id =
      absl::StrReplaceAll(record.id, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
  post(*notification.plan, url,
       json_object(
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
  words.insert(words.end(), {"--silent", "--show-error", "--fail", "--globoff", "--proto",
                             "=http,https", "--max-time", "15", "--retry", "2", "--header",
                             "Content-Type: application/json", "--config", "-"});

  call(std::move(words),
       fmt::format("url = {}\ndata-raw = {}\n", curl_string(url), curl_string(json)), subject);
}

void Notifier::call(std::vector<std::string> words, std::string input, const std::string& subject) {
  helpers_.run({std::move(words), std::move(input), [this, subject](const HelperResult& result) {
                  if (result.exit_code != 0) {
                    warn(subject, result.problem);
                  }
                }});
}

void Notifier::warn(const std::string& subject, const std::string& problem) const {
  on_warning_(fmt::format("could not send {}: {}", subject, problem));
}

}  // namespace pwc::process
