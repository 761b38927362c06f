#include "compiler/frontend/oozie/workflow/survey.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <variant>
#include <vector>

#include "compiler/frontend/oozie/workflow/lower.h"
#include "compiler/ir/without_holes.h"
#include "compiler/secrets/collector.h"
#include "runtime/el/calls.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/mounts.h"
#include "runtime/plan/schemes.h"
#include "runtime/support/uri.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// A client goes by its usual name, unless `[programs]` puts another in its place.
void need_client(const Context& context, std::string_view name, std::string use) {
  const std::vector<plan::NamedCommand>& programs = context.settings.programs;
  const auto other = std::ranges::find(programs, name, &plan::NamedCommand::name);

  const std::string program = other != programs.end() ? other->words.front() : std::string(name);
  surveyed_job(context)->clients[program].insert(std::move(use));
}

// Only the start of the URI need be known, so it is never followed out of its mount.
bool is_on_this_host(const Context& context, const std::string& uri) {
  return plan::local_place(context.settings.mounts, uri.substr(0, uri.find(".."))).has_value();
}

class StepSurvey {
 public:
  StepSurvey(const Context& context, const ir::Text& name_node)
      : context_(context),
        job_(*surveyed_job(context)),
        expressions_(context.program.plan().expressions),
        name_node_(ir::without_holes(name_node)) {}

  void add(const plan::WorkflowNode& node) {
    if (const auto* activity = std::get_if<plan::Activity>(&node.kind)) {
      add_activity(*activity);
    } else if (const auto* decision = std::get_if<plan::Decision>(&node.kind)) {
      add_decision(*decision);
    } else if (const auto* unrunnable = std::get_if<plan::Unrunnable>(&node.kind)) {
      // It may lack no more than a value.
      survey_action(context_, expressions_.strings[unrunnable->type]);
      add_properties(unrunnable->settings);
    }
  }

 private:
  void add_activity(const plan::Activity& activity) {
    const std::string& type = expressions_.strings[activity.type];
    survey_action(context_, type);

    for (const plan::Operation& operation : activity.operations) {
      std::visit([this](const auto& kind) { add_operation(kind); }, operation);

      if (const auto* call = std::get_if<plan::Invocation>(&operation); call && type == "shell") {
        add_own_program(*call);
      }
    }
    if (activity.retry.count > 0) {
      job_.differences.insert(ir::Difference::Retries);
    }
  }

  // A program that a `shell` action does not bring has to be on the host.
  void add_own_program(const plan::Invocation& call) {
    const plan::TextId program = call.words.front();

    if (std::ranges::count(call.files, program, &plan::WorkFile::name) == 0) {
      job_.clients[shown_in_survey(context_, plan::describe(expressions_, program))].insert(
          "`shell` actions");
    }
  }

  void add_decision(const plan::Decision& decision) {
    for (const plan::Decision::Case& branch : decision.cases) {
      if (add_text(branch.condition).contains(pwc::el::Function::ErrorCode)) {
        job_.differences.insert(ir::Difference::ErrorCodes);
      }
    }
  }

  void add_operation(const plan::FileOperation& operation) {
    add_path(operation.path);
    add_text(operation.argument);
    add_properties(operation.settings);
  }

  void add_operation(const plan::Invocation& call) {
    for (const std::vector<plan::TextId>* texts : {&call.words, &call.environment}) {
      for (const plan::TextId text : *texts) {
        add_text(text);
      }
    }

    for (const plan::WorkFile& file : call.files) {
      if (file.kind == plan::WorkFile::Kind::Content || file.kind == plan::WorkFile::Kind::Input) {
        add_text(file.source);
      } else {
        add_path(file.source);
      }
    }
  }

  void add_operation(const plan::Mail& mail) {
    for (const plan::TextId text : {mail.to, mail.cc, mail.bcc, mail.subject, mail.body}) {
      add_text(text);
    }
    add_path(mail.attachments);
  }

  void add_operation(const plan::SubWorkflow& call) { add_properties(call.arguments); }

  void add_properties(const std::vector<plan::Property>& properties) {
    for (const plan::Property& property : properties) {
      add_text(property.value);
    }
  }

  // A path that only the run knows is taken to be on the job's name node.
  std::string start_of(plan::TextId path) const {
    const std::span<const plan::Piece> pieces = expressions_.texts[path];
    if (pieces.empty()) {
      return "";
    }

    const auto* literal = std::get_if<plan::Literal>(&pieces.front());
    return literal != nullptr ? expressions_.strings[literal->string] : name_node_;
  }

  void add_path(plan::TextId path) {
    add_text(path);

    const std::string start = start_of(path);
    if (!is_on_this_host(context_, start)) {
      const bool is_table = support::scheme_of(start) == "hcat";
      need_client(context_,
                  plan::program_of(is_table ? plan::DataClient::Hcat : plan::DataClient::Hadoop),
                  "files");
    }
  }

  // The result has the functions that a run calls to render the text.
  const std::set<pwc::el::Function>& add_text(plan::TextId text) {
    const auto [entry, is_new] = functions_.try_emplace(text);
    if (!is_new) {
      return entry->second;
    }

    for (const plan::Piece& piece : expressions_.texts[text]) {
      std::span<const plan::TextId> inner;

      if (const auto* call = std::get_if<plan::Call>(&piece)) {
        inner = expressions_.options[call->arguments];
        entry->second.insert(call->function);
        add_call(call->function, inner);
      } else if (const auto* choice = std::get_if<plan::Choice>(&piece)) {
        inner = expressions_.options[choice->options];
      } else if (const auto* joined = std::get_if<plan::Joined>(&piece)) {
        inner = {&joined->item, 1};
      }

      for (const plan::TextId part : inner) {
        const std::set<pwc::el::Function>& more = add_text(part);
        entry->second.insert(more.begin(), more.end());
      }
    }
    return entry->second;
  }

  void add_call(pwc::el::Function function, std::span<const plan::TextId> arguments) {
    using pwc::el::Function;

    if (function == Function::Secret) {
      job_.secret_variables.insert(start_of(arguments.front()));
    } else if (function == Function::Exists) {
      survey_data(context_, start_of(arguments.front()));
    } else if (function > Function::Exists && function <= Function::BlockSize) {
      add_path(arguments.front());
    }
  }

  const Context& context_;
  ir::SurveyedJob& job_;
  const plan::Expressions& expressions_;
  std::string name_node_;
  std::map<plan::TextId, std::set<pwc::el::Function>> functions_;
};

}  // namespace

ir::SurveyedJob* surveyed_job(const Context& context) {
  return context.survey != nullptr && !context.survey->jobs.empty() ? &context.survey->jobs.back()
                                                                    : nullptr;
}

std::string shown_in_survey(const Context& context, const std::string& text) {
  const secrets::Finds finds = context.secrets.find_in_property("uri", text, {});
  return secrets::replace_finds(text, text, finds, [](const secrets::Found&) { return "***"; })
      .expect_constant();
}

void survey_data(const Context& context, const std::string& uri) {
  if (is_on_this_host(context, uri)) {
    return;
  }

  const std::string scheme = support::scheme_of(uri);
  const std::vector<plan::NamedCommand>& probes = context.settings.probes;
  const std::string use = "`" + scheme + ":` data";

  if (const auto probe = std::ranges::find(probes, scheme, &plan::NamedCommand::name);
      probe != probes.end()) {
    surveyed_job(context)->clients[probe->words.front()].insert(use);
  } else if (const std::optional<plan::DataClient> client = plan::client_of(scheme)) {
    need_client(context, plan::program_of(*client), use);
  }
}

void survey_mail(const Context& context, const char* use) {
  need_client(context, "sendmail", use);
}

void survey_action(const Context& context, const std::string& type) {
  if (type == "email") {
    survey_mail(context, "`email` actions");
  } else if (const std::string_view client = client_of(type); !client.empty() && client != "sh") {
    need_client(context, client, "`" + type + "` actions");
  }

  if (type == "shell" || type == "java") {
    surveyed_job(context)->differences.insert(ir::Difference::RunsOnHost);
  } else if (type == "ssh" || type == "git") {
    surveyed_job(context)->differences.insert(ir::Difference::HostKeys);
  }
}

void survey_launcher(const Context& context) {
  const std::vector<std::string>& launcher = context.settings.workflows.launcher;
  need_client(context, launcher.empty() ? "oozie" : launcher.front(), "the launcher");
}

void survey_obstacle(const Context& context, const std::string& what) {
  if (ir::SurveyedJob* job = surveyed_job(context)) {
    job->obstacles.insert(what);
  }
}

void survey_source(const DocumentLoader& loader, const xml::Element& workflow,
                   bool is_handed_over) {
  ir::SurveyedJob* job = surveyed_job(loader.context);
  if (job == nullptr) {
    return;
  }

  job->files.insert(workflow.location.file);
  if (is_handed_over) {
    survey_launcher(loader.context);
    job->handed_over.insert(loader.shown_path(loader.path_of(workflow.location)));
  } else if (!workflow["credentials"].children.empty()) {
    job->differences.insert(ir::Difference::Credentials);
  }
}

void survey_steps(const Context& context, const std::vector<plan::Workflow>& workflows,
                  const ir::Text& name_node) {
  if (surveyed_job(context) == nullptr) {
    return;
  }

  StepSurvey survey(context, name_node);
  for (const plan::Workflow& workflow : workflows) {
    for (const plan::WorkflowNode& node : workflow.nodes) {
      survey.add(node);
    }
  }
}

}  // namespace pwc::frontend::oozie::workflow
