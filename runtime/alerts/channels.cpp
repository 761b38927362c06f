#include "runtime/alerts/channels.h"

#include <string>
#include <utility>
#include <vector>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "runtime/alerts/message.h"
#include "runtime/el/errors.h"

namespace pwc::alerts {
namespace {

std::vector<std::string> command_words(process::Sender& sender, const plan::Plan& plan) {
  std::vector<std::string> words;
  words.reserve(plan.alerts.command.size());
  for (const plan::TextId word : plan.alerts.command) {
    words.push_back(sender.reveal(plan, word));
  }
  return words;
}

process::Mail mail_of(const store::AlertRecord& alert, const plan::AlertSettings& settings) {
  process::Mail mail{.to = settings.mail,
                     .subject = alert.summary,
                     .id = alert.id,
                     .body = fmt::format("{}\nThis is the alert {}.\n", alert.text, alert.id)};

  if (!alert.audience.empty()) {
    mail.to = absl::StrSplit(alert.audience, '\n');
  }
  return mail;
}

}  // namespace

void send(process::Sender& sender, const Project& project, const store::AlertRecord& alert,
          store::Channel channel, const process::Sender::OnEnd& on_end) {
  const plan::Plan& plan = *project.plan;

  try {
    switch (channel) {
      case store::Channel::Command:
        sender.pipe(command_words(sender, plan), alert.json + "\n", on_end);
        break;
      case store::Channel::Mail:
        sender.mail(plan, mail_of(alert, plan.alerts), on_end);
        break;
      case store::Channel::Webhook:
        sender.post(plan, sender.reveal(plan, *plan.alerts.webhook), webhook_json(alert),
                    /*retries=*/0, on_end);
        break;
    }
  } catch (const el::CallError& error) {
    sender.refuse(error.what(), on_end);
  }
}

}  // namespace pwc::alerts
