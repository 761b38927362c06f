#include "runtime/process/procedure.h"

#include <cstdlib>
#include <utility>

#include <fmt/core.h>

#include "runtime/plan/evaluate.h"
#include "runtime/process/job_files.h"

namespace pwc::process {
namespace {

using scheduler::Outcome;

// Each command is its own shell, and the first that fails ends the run.
class BatchProcedure final : public Procedure {
 public:
  BatchProcedure(const plan::Expressions& expressions, const plan::Batch& batch,
                 const plan::Moment& moment) {
    for (const plan::Step& step : batch.steps) {
      const std::string id = batch.is_composite ? plan::render(expressions, step.id, moment) : "";
      for (std::string& script : plan::render(expressions, step.commands, moment)) {
        scripts_.push_back({id, std::move(script)});
      }
    }
  }

  Turn first() override {
    if (position_ == scripts_.size()) {
      return Outcome{};
    }

    const std::string& text = scripts_[position_].text;
    return Task{{{"/bin/sh", "-c", "--", text}}, text};
  }

  Turn after(const std::string& failure) override {
    const Script& script = scripts_[position_++];
    if (failure.empty()) {
      return first();
    }

    const std::string step = script.step.empty() ? "" : " in its step " + script.step;
    return Outcome{Outcome::Kind::Failed, failure + step, script.text};
  }

 private:
  struct Script {
    std::string step;
    std::string text;
  };

  std::vector<Script> scripts_;
  std::size_t position_ = 0;
};

// As in Oozie, only a kill node fails the run: an error transition may lead to the end.
class WorkflowProcedure final : public Procedure {
 public:
  WorkflowProcedure(const plan::Expressions& expressions, const plan::Action& action,
                    const plan::Moment& moment, const std::optional<plan::RunFacts>& facts,
                    std::filesystem::path folder)
      : expressions_(expressions),
        action_(action),
        moment_(moment),
        facts_(facts.value_or(plan::RunFacts())),
        folder_(std::move(folder)) {
    moment_.facts = facts ? &facts_ : nullptr;
  }

  Turn first() override { return enter(0); }

  Turn after(const std::string& failure) override {
    const auto& shell = std::get<plan::Activity>(node().kind);
    if (failure.empty()) {
      return enter(shell.on_ok);
    }

    // JA018 is Oozie's code for an action whose program failed.
    const std::string& name = string(node().name);
    facts_.failures[name] = {"JA018", failure};
    facts_.last_error_node = name;
    last_failure_ = {Outcome::Kind::Failed, fmt::format("{} in its action `{}`; ", failure, name),
                     quote_words(words_of(shell))};
    return enter(shell.on_error);
  }

 private:
  const plan::WorkflowNode& node() const { return action_.workflows.front().nodes[position_]; }

  const std::string& string(plan::StringId id) const { return expressions_.strings[id]; }

  std::string text(plan::TextId id) const { return plan::render(expressions_, id, moment_); }

  Turn enter(plan::NodeIndex index) {
    position_ = index;
    return std::visit([&](const auto& kind) { return turn_at(kind); }, node().kind);
  }

  static Turn turn_at(const plan::End& /*end*/) { return Outcome{}; }

  Turn turn_at(const plan::Kill& kill) const {
    return failed(
        fmt::format("ended at the kill node `{}`: {}", string(node().name), text(kill.message)));
  }

  Turn turn_at(const plan::Unrunnable& unrunnable) const {
    return failed(fmt::format("cannot run the node `{}`: {}", string(node().name),
                              string(unrunnable.reason)));
  }

  Turn turn_at(const auto& /*control*/) const {
    return failed(fmt::format("cannot run the node `{}`", string(node().name)));
  }

  Turn turn_at(const plan::Activity& activity) const {
    if (activity.operations.size() != 1 ||
        !std::holds_alternative<plan::Invocation>(activity.operations.front())) {
      return failed(fmt::format("cannot run the node `{}`", string(node().name)));
    }

    const auto& shell = std::get<plan::Invocation>(activity.operations.front());
    const std::filesystem::path folder =
        folder_ / fmt::format("{}-{}", position_, file_name_for(string(node().name)));
    Task task{{.words = words_of(activity), .folder = folder}};
    task.display = quote_words(task.command.words);

    // An action names its own files as programs, as it can under Oozie.
    const char* search_path = std::getenv("PATH");
    task.command.environment = {
        fmt::format("PATH=.:{}", search_path != nullptr ? search_path : "/usr/bin:/bin"),
        "PWD=" + folder.string()};
    for (const plan::TextId entry : shell.environment) {
      task.command.environment.push_back(text(entry));
    }

    for (const plan::WorkFile& file : shell.files) {
      if (file.kind == plan::WorkFile::Kind::Content) {
        task.files.push_back({text(file.name), text(file.source)});
      }
    }
    return task;
  }

  std::vector<std::string> words_of(const plan::Activity& activity) const {
    std::vector<std::string> words;
    for (const plan::TextId argument :
         std::get<plan::Invocation>(activity.operations.front()).words) {
      words.push_back(text(argument));
    }
    return words;
  }

  Outcome failed(const std::string& reason) const {
    return {Outcome::Kind::Failed, last_failure_.note + reason, last_failure_.command};
  }

  const plan::Expressions& expressions_;
  const plan::Action& action_;
  plan::Moment moment_;
  plan::RunFacts facts_;
  std::filesystem::path folder_;
  plan::NodeIndex position_ = 0;
  Outcome last_failure_;
};

}  // namespace

std::unique_ptr<Procedure> procedure_of(const plan::Plan& plan, const plan::Run& run,
                                        const std::optional<plan::RunFacts>& facts,
                                        std::filesystem::path work_folder) {
  const plan::Job& job = plan.jobs[run.job];

  if (const auto* batch = std::get_if<plan::Batch>(&job.work)) {
    return std::make_unique<BatchProcedure>(plan.expressions, *batch, run.moment);
  }
  return std::make_unique<WorkflowProcedure>(plan.expressions, std::get<plan::Action>(job.work),
                                             run.moment, facts, std::move(work_folder));
}

}  // namespace pwc::process
