#include "compiler/backend/oozie/batch_workflow.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "compiler/backend/common/fixed_settings.h"
#include "compiler/backend/common/identifiers.h"
#include "compiler/backend/oozie/script.h"

namespace pwc::backend::oozie {
namespace {

using OnFailure = lower::Hooks::OnFailure;

// The names of steps have no hyphen, so they differ from all that have one.
const IdentifierStyle step_style{
    .max_length = 39, .punctuation = "", .reserved = {"end", "failed"}};

// Nodes are made from the last to the first, since each names the next.
class WorkflowWriter {
 public:
  WorkflowWriter(const BatchWorkflow& workflow, const Context& context, Deployment& deployment)
      : workflow_(workflow),
        context_(context),
        deployment_(deployment),
        job_(context.jobs[workflow.job]),
        place_(context.program.origin(workflow.job).job),
        hooks_(fixed_hooks(workflow.job, context)) {}

  void write() {
    const bool runs = job_.state != plan::Batch::State::Skip;
    nodes_.push_back(parent("end", {}, {{"name", "end"}}));

    if (workflow_.flag_count > 0 || (runs && hooks_.on_failure == OnFailure::Fail)) {
      nodes_.push_back(parent(
          "kill", {{"message", "${wf:lastErrorNode()}: ${wf:errorMessage(wf:lastErrorNode())}"}},
          {{"name", "failed"}}));
    }

    std::string next = add_flags();
    if (runs) {
      next = add_steps(next);
    }
    if (job_.state == plan::Batch::State::Suspend) {
      next = add_action(hold_node, {"fs"}, next, next);
    }

    nodes_.push_back(parent("start", {}, {{"to", next}}));
    nodes_.push_back(global());
    std::ranges::reverse(nodes_);

    const std::string name = workflow_.folder.substr(workflow_.folder.find('/') + 1);
    Markup root = parent("workflow-app", std::move(nodes_), {{"name", name}});
    root.space = "uri:oozie:workflow:0.5";
    deployment_.add_xml(workflow_.folder + "/workflow.xml", root,
                        heading_of(workflow_.job, context_), place_, context_);
  }

 private:
  Markup global() {
    std::vector<Markup> settings{property("oozie.launcher.queue", "${" + queue_property() + "}")};
    if (workflow_.priority) {
      settings.push_back(property("oozie.launcher.priority", std::to_string(*workflow_.priority)));
    }

    return parent("global", {{"job-tracker", "${pwcResourceManager}"},
                             {"name-node", "${pwcNameNode}"},
                             parent("configuration", std::move(settings))});
  }

  std::string queue_property() {
    if (!job_.node) {
      return "pwcQueue";
    }

    const std::string node = fixed(*job_.node, workflow_.job, context_).value();
    const std::string name = "pwcQueue_" + make_identifier(node, {.punctuation = ""});
    return *deployment_.queues.insert(name).first;
  }

  std::string add_action(std::string name, Markup work, const std::string& on_ok,
                         const std::string& on_error) {
    nodes_.push_back(parent("action",
                            {std::move(work), parent("ok", {}, {{"to", on_ok}}),
                             parent("error", {}, {{"to", on_error}})},
                            {{"name", name}}));
    return name;
  }

  std::string add_flags() {
    Markup touches{"fs"};
    for (std::size_t number = 1; number <= workflow_.flag_count; ++number) {
      touches.children.push_back(
          parent("touchz", {}, {{"path", "${" + flag_property(number) + "}/_SUCCESS"}}));
    }
    return touches.children.empty() ? "end" : add_action("set-flags", touches, "end", "failed");
  }

  // `done` is where a run goes that counts as having succeeded.
  std::string add_steps(const std::string& done) {
    std::string on_error = "failed";
    if (hooks_.on_failure != OnFailure::Fail) {
      on_error = hooks_.on_failure == OnFailure::Skip ? done : "end";
    }
    on_error = add_notifications(false, add_failure_alert(on_error));

    std::string next = add_notifications(true, done);
    const std::vector<std::string> names = step_names();
    const std::int64_t time_limit = job_.run_settings.time_limit;
    const lower::Retries retries = hooks_.retries.value_or(lower::Retries());

    for (std::size_t index = names.size(); index-- > 0;) {
      const Script script = step_script(workflow_.job, job_.steps[index], context_);
      next = add_action(names[index], shell(names[index], script, time_limit), next, on_error);

      if (retries.count > 0) {
        const std::int64_t minutes = lower::whole_minutes(retries.interval);
        nodes_.back().attributes.emplace_back("retry-max", std::to_string(retries.count));
        nodes_.back().attributes.emplace_back("retry-interval", std::to_string(minutes));
        deployment_.max_retries = std::max(deployment_.max_retries, retries.count);
      }
    }
    return next;
  }

  std::vector<std::string> step_names() const {
    std::vector<std::string> names;
    for (const lower::Step& step : job_.steps) {
      names.push_back(step.name.value_or("run"));
    }
    return distinct_identifiers(std::move(names), step_style);
  }

  // A command is never an argument. Oozie trims those, evaluates them twice, and passes them in the
  // launcher's character set.
  Markup shell(const std::string& name, Script script, std::int64_t time_limit) {
    const std::string file = name + ".sh";
    deployment_.files.push_back({workflow_.folder + "/" + file, std::move(script.text)});

    std::vector<std::string> words{"sh", file, "${date}"};
    if (time_limit > 0) {
      words.insert(words.begin(), {"timeout", "--kill-after=10", std::to_string(time_limit)});
    }

    Markup action{.name = "shell", .space = "uri:oozie:shell-action:0.3"};
    for (std::string& word : words) {
      action.children.push_back({action.children.empty() ? "exec" : "argument", std::move(word)});
    }
    for (const std::string& variable : script.secrets) {
      deployment_.secrets.insert(variable);
      action.children.push_back({"env-var", fmt::format("{0}=${{{0}}}", variable)});
    }
    action.children.push_back({"file", file});
    return action;
  }

  // The SLA of a job with a deadline tells of its failure already.
  std::string add_failure_alert(const std::string& next) {
    const std::vector<std::string>& to = context_.program.plan().alerts.mail;
    const bool is_wanted =
        !to.empty() && hooks_.on_failure == OnFailure::Fail && job_.run_settings.deadline == 0;
    return is_wanted ? add_action("on-failure-alert", mail(to, false), next, next) : next;
  }

  // A notification that cannot be sent changes nothing.
  std::string add_notifications(bool has_succeeded, std::string next) {
    for (std::size_t number = hooks_.notifications.size(); number > 0; --number) {
      const lower::Notification& notification = hooks_.notifications[number - 1];
      if (!(has_succeeded ? notification.is_on_success : notification.is_on_failure)) {
        continue;
      }

      const std::string name =
          fmt::format("on-{}-{}", has_succeeded ? "success" : "failure", number);
      if (notification.kind == plan::Hook::Kind::MailNotification) {
        const lower::Setting& to = fixed(notification.to, workflow_.job, context_);
        next = add_action(name, mail(to.values, has_succeeded), next, next);
        continue;
      }

      if (notification.kind == plan::Hook::Kind::SlackNotification) {
        deployment_.variables.insert(slack_variable(workflow_.job, notification, context_));
      }
      const Script script =
          notification_script(workflow_.job, notification, has_succeeded, context_);
      next = add_action(name, shell(name, script, 0), next, next);
    }
    return next;
  }

  Markup mail(const std::vector<std::string>& to, bool has_succeeded) {
    const auto is_one_address = [](const std::string& address) {
      return address.find_first_of(",\r\n") == std::string::npos;
    };
    if (to.empty() || !std::ranges::all_of(to, is_one_address)) {
      context_.cannot_express(place_,
                              "a mail to no address, or to one with a comma or a line break");
    }
    deployment_.sends_mail = true;

    const std::string headline =
        std::string("${wf:name()} for ${date} ") + (has_succeeded ? "succeeded" : "failed");
    Markup email = parent("email", {{"to", literal(absl::StrJoin(to, ","))},
                                    {"subject", headline},
                                    {"body", headline + ". See: oozie job -log ${wf:id()}"}});
    email.space = "uri:oozie:email-action:0.2";
    return email;
  }

  const BatchWorkflow& workflow_;
  const Context& context_;
  Deployment& deployment_;
  const lower::Job& job_;
  source::Location place_;
  const lower::Hooks& hooks_;
  std::vector<Markup> nodes_;
};

}  // namespace

std::string flag_property(std::size_t number) {
  return fmt::format("flag{}", number);
}

void add_workflow(const BatchWorkflow& workflow, const Context& context, Deployment& deployment) {
  WorkflowWriter(workflow, context, deployment).write();
}

}  // namespace pwc::backend::oozie
