#include "compiler/backend/oozie/batch_workflow.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "compiler/backend/common/identifiers.h"
#include "compiler/backend/oozie/script.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/evaluate.h"
#include "runtime/plan/producers.h"

namespace pwc::backend::oozie {
namespace {

// The names of steps have no hyphen, so they differ from all that have one.
const IdentifierStyle step_style{
    .max_length = 39, .punctuation = "", .reserved = {"end", "failed"}};

const plan::TimeLimit* limit_for(const plan::Plan& plan, std::string_view id) {
  const plan::TimeLimit* longest = nullptr;
  for (const plan::TimeLimit& limit : plan.time_limits) {
    if (plan::matches_pattern(limit.pattern, id) &&
        (longest == nullptr || limit.pattern.size() > longest->pattern.size())) {
      longest = &limit;
    }
  }
  return longest;
}

// Nodes are made from the last to the first, since each names the next.
class WorkflowWriter {
 public:
  WorkflowWriter(const BatchWorkflow& workflow, const Context& context, Deployment& deployment)
      : workflow_(workflow),
        context_(context),
        deployment_(deployment),
        expressions_(context.program.plan().expressions),
        batch_(std::get<plan::Batch>(context.program.plan().jobs[workflow.job].work)),
        place_(context.program.origin(workflow.job).job),
        hooks_(hooks_of(workflow.job, context)) {}

  void write() {
    const bool runs = batch_.state != plan::Batch::State::Skip;
    nodes_.push_back(parent("end", {}, {{"name", "end"}}));

    if (workflow_.flag_count > 0 || (runs && hooks_.failure == Hooks::Failure::Stands)) {
      nodes_.push_back(parent(
          "kill", {{"message", "${wf:lastErrorNode()}: ${wf:errorMessage(wf:lastErrorNode())}"}},
          {{"name", "failed"}}));
    }

    std::string next = add_flags();
    if (runs) {
      next = add_steps(next);
    }
    if (batch_.state == plan::Batch::State::Suspend) {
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
    if (!batch_.exec_node) {
      return "pwcQueue";
    }

    const ir::Text node = context_.program.texts().load(*batch_.exec_node);
    if (!node.is_constant()) {
      context_.cannot_express(place_, "an `exec_node` that changes with the date");
    }
    const std::string name = "pwcQueue_" + make_identifier(node.literal(), {.punctuation = ""});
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
    if (hooks_.failure != Hooks::Failure::Stands) {
      on_error = hooks_.failure == Hooks::Failure::IsSkipped ? done : "end";
    }
    on_error = add_notices(false, on_error);

    std::string next = add_notices(true, done);
    const std::vector<std::string> names = step_names();
    const std::int64_t time_limit = time_limit_of(workflow_.job, context_);

    for (std::size_t index = names.size(); index-- > 0;) {
      const std::string script = step_script(workflow_.job, batch_.steps[index], context_);
      next = add_action(names[index], shell(names[index], script, time_limit), next, on_error);

      if (hooks_.retries > 0) {
        const std::int64_t minutes = (hooks_.retry_interval + 59) / 60;
        nodes_.back().attributes.emplace_back("retry-max", std::to_string(hooks_.retries));
        nodes_.back().attributes.emplace_back("retry-interval", std::to_string(minutes));
        deployment_.max_retries = std::max(deployment_.max_retries, hooks_.retries);
      }
    }
    return next;
  }

  std::vector<std::string> step_names() const {
    std::vector<std::string> names;
    for (const plan::Step& step : batch_.steps) {
      std::string name = batch_.is_composite ? describe(expressions_, step.id) : "run";
      while (std::ranges::count(names, name) > 0) {
        name += "'";
      }
      names.push_back(std::move(name));
    }

    const std::map<std::string, std::string> identifiers = make_identifiers(names, step_style);
    for (std::string& name : names) {
      name = identifiers.at(name);
    }
    return names;
  }

  // A command is never an argument. Oozie trims those, evaluates them twice, and passes them in the
  // launcher's character set.
  Markup shell(const std::string& name, std::string script, std::int64_t time_limit) {
    const std::string file = name + ".sh";
    deployment_.files.push_back({workflow_.folder + "/" + file, std::move(script)});

    std::vector<std::string> words{"sh", file, "${date}"};
    if (time_limit > 0) {
      words.insert(words.begin(), {"timeout", "--kill-after=10", std::to_string(time_limit)});
    }

    Markup action{.name = "shell", .space = "uri:oozie:shell-action:0.3"};
    for (std::string& word : words) {
      action.children.push_back({action.children.empty() ? "exec" : "argument", std::move(word)});
    }
    action.children.push_back({"file", file});
    return action;
  }

  // One that cannot be sent changes nothing.
  std::string add_notices(bool has_succeeded, std::string next) {
    for (std::size_t number = hooks_.notices.size(); number > 0; --number) {
      const Notice& notice = hooks_.notices[number - 1];
      if (!(has_succeeded ? notice.is_on_success : notice.is_on_failure)) {
        continue;
      }

      const std::string name =
          fmt::format("on-{}-{}", has_succeeded ? "success" : "failure", number);
      if (notice.kind == plan::Hook::Kind::MailNotification) {
        next = add_action(name, mail(notice, has_succeeded), next, next);
        continue;
      }

      if (notice.kind == plan::Hook::Kind::SlackNotification) {
        deployment_.variables.insert(slack_variable(notice));
      }
      const std::string script = notice_script(workflow_.job, notice, has_succeeded, context_);
      next = add_action(name, shell(name, script, 0), next, next);
    }
    return next;
  }

  Markup mail(const Notice& notice, bool has_succeeded) {
    const auto is_one_address = [](const std::string& address) {
      return address.find_first_of(",\r\n") == std::string::npos;
    };
    if (notice.to.empty() || !std::ranges::all_of(notice.to, is_one_address)) {
      context_.cannot_express(place_,
                              "a mail to no address, or to one with a comma or a line break");
    }
    deployment_.sends_mail = true;

    const std::string headline =
        std::string("${wf:name()} for ${date} ") + (has_succeeded ? "succeeded" : "failed");
    Markup email = parent("email", {{"to", literal(absl::StrJoin(notice.to, ","))},
                                    {"subject", headline},
                                    {"body", headline + ". See: oozie job -log ${wf:id()}"}});
    email.space = "uri:oozie:email-action:0.2";
    return email;
  }

  const BatchWorkflow& workflow_;
  const Context& context_;
  Deployment& deployment_;
  const plan::Expressions& expressions_;
  const plan::Batch& batch_;
  source::Span place_;
  Hooks hooks_;
  std::vector<Markup> nodes_;
};

}  // namespace

std::string flag_property(std::size_t number) {
  return fmt::format("flag{}", number);
}

std::string heading_of(plan::JobId job, const Context& context) {
  const plan::Plan& plan = context.program.plan();
  return fmt::format("Generated by pwc from {}, for {}", context.source_line(job),
                     on_one_line(plan.expressions.strings[plan.jobs[job].name]));
}

// Only a pattern with a digit in it can tell one run from another.
std::int64_t time_limit_of(plan::JobId id, const Context& context) {
  const plan::Plan& plan = context.program.plan();
  const plan::Job& job = plan.jobs[id];
  const std::string name = describe(plan.expressions, job.id);
  const plan::TimeLimit* usual = limit_for(plan, name);

  const auto may_pick_runs = [&](const plan::TimeLimit& limit) {
    const std::size_t digit = limit.pattern.find_last_of("0123456789-");
    const std::size_t known = std::min(limit.pattern.find('*'), name.find('{'));
    return digit != std::string::npos && digit >= known &&
           limit.pattern.substr(0, known) == name.substr(0, known);
  };
  if (std::ranges::none_of(plan.time_limits, may_pick_runs)) {
    return usual == nullptr ? 0 : usual->seconds;
  }

  std::set<std::int64_t> limits;
  for (const plan::Moment& run : runs_on(plan.schedules[job.schedule], plan.dates, plan.zone)) {
    const plan::TimeLimit* limit = limit_for(plan, render(plan.expressions, job.id, run));
    limits.insert(limit == nullptr ? 0 : limit->seconds);
  }
  if (limits.size() > 1) {
    context.cannot_express(context.program.origin(id).job,
                           "a time limit on only some of a job's runs");
  }
  return limits.empty() ? 0 : *limits.begin();
}

void add_workflow(const BatchWorkflow& workflow, const Context& context, Deployment& deployment) {
  WorkflowWriter(workflow, context, deployment).write();
}

}  // namespace pwc::backend::oozie
