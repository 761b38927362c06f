#include "compiler/backend/oozie/script.h"

#include <fmt/core.h>

#include "compiler/backend/common/fixed_settings.h"
#include "compiler/backend/oozie/deployment.h"
#include "compiler/backend/oozie/shell_writer.h"
#include "runtime/el/secrets.h"
#include "runtime/plan/hook_settings.h"
#include "runtime/support/escapes.h"
#include "runtime/support/shell_words.h"

namespace pwc::backend::oozie {
namespace {

// Slack reads `&`, `<` and `>` as markup.
std::string slack_escaped(std::string_view text) {
  return support::json_escaped(support::markup_escaped(text));
}

}  // namespace

// The launcher never closes the input, so a command that read it would wait for ever.
Script step_script(plan::JobId job, const lower::Step& step, const Context& context) {
  const std::optional<lower::Setting>& host = context.jobs[job].host;
  ShellWriter writer(job, context);
  std::string runner = "sh -c --";

  writer.add_line("exec </dev/null");
  if (host) {
    writer.use("run_on");
    writer.add_line("host=" + writer.word(host->text()));
    runner = "run_on \"$host\"";
  } else {
    writer.add_line("cd -- \"${PWC_START_DIR:-.}\"");
  }

  for (const plan::Entry& command : step.commands) {
    writer.add_line("");
    writer.for_each(command.span, [&] {
      const std::string script = writer.word(command.text);
      writer.add_line(writer.secrets().empty() || host
                          ? fmt::format("{} {}", runner, script)
                          : fmt::format("{}={} {} {}", el::script_variable, script, runner,
                                        support::in_quotes(el::script_starter)));
    });
  }
  return {writer.finish(heading_of(job, context)), writer.secrets()};
}

Script notification_script(plan::JobId job, const lower::Notification& notification,
                           bool has_succeeded, const Context& context) {
  const plan::TextId id = context.program.plan().jobs[job].id;
  const char* result = has_succeeded ? "SUCCEEDED" : "FAILED";
  ShellWriter writer(job, context);
  writer.use("post");

  if (notification.kind == plan::Hook::Kind::HttpNotification) {
    writer.add_line("body=" + support::in_quotes(R"({"job_id":")") +
                    writer.word(id, support::json_escaped) +
                    support::in_quotes(fmt::format(R"(","state":"{}"}})", result)));
    writer.add_line("url=" + writer.word(notification.callback_url.text()));
    if (writer.secrets().empty()) {
      writer.add_line(R"(post --data-raw "$body" --url "$url")");
    } else {
      writer.add_line(R"(printf '%s\n' "$url" | sed 's/["\\]/\\&/g; s/.*/url = "&"/' |)");
      writer.add_line(R"(  post --data-raw "$body" --config -)");
    }
    return {writer.finish(heading_of(job, context)), writer.secrets()};
  }

  const std::string channel = fixed(notification.channel, job, context).value();
  const std::string username = fixed(notification.username, job, context).value();
  const std::string head =
      fmt::format(R"({{"channel":"{}","username":"{}","icon_emoji":"{}","text":")",
                  support::json_escaped(channel), support::json_escaped(username),
                  has_succeeded ? ":white_check_mark:" : ":x:");
  writer.add_line("body=" + support::in_quotes(head) + writer.word(id, slack_escaped) +
                  support::in_quotes(fmt::format(R"( {}"}})", result)));

  writer.add_line("# The address is a secret, so it stays out of the list of processes.");
  writer.add_line(fmt::format(R"(printf 'url = "%s"\n' "${{{}:?}}" |)",
                              slack_variable(job, notification, context)));
  writer.add_line(R"(  post --data-raw "$body" --config -)");
  return {writer.finish(heading_of(job, context)), writer.secrets()};
}

std::string slack_variable(plan::JobId job, const lower::Notification& notification,
                           const Context& context) {
  return plan::slack_variable(fixed(notification.api_key, job, context).value());
}

}  // namespace pwc::backend::oozie
