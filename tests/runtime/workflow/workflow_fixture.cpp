#include "tests/runtime/workflow/workflow_fixture.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <stdexcept>
#include <utility>

#include <absl/strings/str_join.h>
#include <sys/wait.h>

#include "runtime/store/memory_store.h"
#include "runtime/support/files.h"
#include "runtime/workflow/journal.h"
#include "runtime/workflow/workflow_driver.h"

namespace pwc::workflow {

WorkflowFixture::WorkflowFixture() : store_(store::open_in_memory()) {
  plan_->jobs.add({.work = plan::Action()});
  plan_->mounts = {{"hdfs://nn/data", data.path()}};

  store::Transaction transaction(*store_);
  const store::JobRecord job{.name = "job", .plan = store_->keep_plan("plan")};
  const store::Record run{.key = {0, "job"}, .id = "job@1", .job = "job"};
  store_->put_jobs({&job, 1});
  store_->put({&run, 1});
  record_ = store_->find(run.key).value_or(run);
  transaction.commit();
}

std::vector<plan::WorkflowNode>& WorkflowFixture::nodes() const {
  return std::get<plan::Action>(plan_->jobs[plan::JobId()].work).workflows.back().nodes;
}

void WorkflowFixture::begin_workflow(Names names) {
  std::get<plan::Action>(plan_->jobs[plan::JobId()].work).workflows.emplace_back();

  names.insert(names.end(), {"end", "kill"});
  for (const std::string& name : names) {
    nodes().push_back({string(name), plan::End()});
  }
  define("kill", plan::Kill{call(el::Function::LastErrorNode, {})});
}

void WorkflowFixture::define(const std::string& name, decltype(plan::WorkflowNode::kind) kind) {
  nodes()[node(name)].kind = std::move(kind);
}

plan::NodeIndex WorkflowFixture::node(const std::string& name) const {
  for (plan::NodeIndex index = 0; index < nodes().size(); ++index) {
    if (plan_->expressions.strings[nodes()[index].name] == name) {
      return index;
    }
  }
  throw std::invalid_argument("there is no node " + name);
}

plan::Activity& WorkflowFixture::action(const std::string& name, const std::string& on_ok,
                                        const std::string& on_error,
                                        const std::vector<plan::TextId>& arguments) {
  plan::Invocation program{.words = {text(name)},
                           .capture = plan::Invocation::Capture::StandardOutput};
  program.words.insert(program.words.end(), arguments.begin(), arguments.end());

  define(name, plan::Activity{.type = string("java"),
                              .operations = {program},
                              .on_ok = node(on_ok),
                              .on_error = node(on_error)});
  return std::get<plan::Activity>(nodes()[node(name)].kind);
}

void WorkflowFixture::fork(const std::string& name, const Names& paths) {
  plan::Fork kind;
  for (const std::string& path : paths) {
    kind.paths.push_back(node(path));
  }
  define(name, kind);
}

plan::StringId WorkflowFixture::string(const std::string& value) {
  return plan_->expressions.strings.add(value);
}

plan::TextId WorkflowFixture::text(const std::string& literal) {
  const plan::Piece piece = plan::Literal{string(literal)};
  return plan_->expressions.texts.add({&piece, 1});
}

plan::TextId WorkflowFixture::call(el::Function function, const Names& arguments) {
  std::vector<plan::TextId> texts;
  for (const std::string& argument : arguments) {
    texts.push_back(text(argument));
  }

  const plan::Piece piece = plan::Call{function, plan_->expressions.options.add(texts)};
  return plan_->expressions.texts.add({&piece, 1});
}

scheduler::Outcome WorkflowFixture::run_attempt() {
  started.clear();
  record_.progress = {
      .state = store::State::Running, .attempt = record_.progress.attempt + 1, .first_attempt = 1};

  store::Transaction transaction(*store_);
  store_->put({&record_, 1});
  transaction.commit();

  const std::filesystem::path folder = files_ / std::to_string(record_.progress.attempt);
  std::filesystem::create_directory(folder);

  const auto start = [this](const process::Command& command, process::Streams streams,
                            const std::filesystem::path& /*log*/,
                            process::KeeperPool::OnReport on_report) {
    start_program(command, streams, std::move(on_report));
    return std::make_shared<process::ProcessTree>(0);
  };

  std::optional<scheduler::Outcome> outcome;
  stop_ = workflow_drivers(loop_, *store_, {})({
      .attempt = {record_, plan_},
      .work_folder = folder,
      .step_logs = folder,
      .redactor = std::make_shared<process::Redactor>(),
      .may_go_on = [] { return true; },
      .start = start,
      .on_loss = [](const process::LostOutput& loss) { ADD_FAILURE() << loss.describe(); },
      .on_end = [&](scheduler::Outcome result) { outcome = std::move(result); },
  });

  // Only a fault takes this long, however busy the machine is.
  const process::EventLoop::Timer limit = loop_.after(std::chrono::minutes(1), [this] {
    ADD_FAILURE() << "the workflow hangs";
    stop_();
  });
  while (!outcome) {
    loop_.wait(std::chrono::seconds(1));
  }
  loop_.cancel(limit);
  return *outcome;
}

void WorkflowFixture::start_program(const process::Command& command, process::Streams streams,
                                    process::KeeperPool::OnReport on_report) {
  const std::string& program = command.words.front();
  started.push_back(absl::StrJoin(command.words, " "));
  running_[program] = std::move(on_report);
  support::write_all(streams.output, outputs[program]);

  if (std::deque<int>& next = statuses[program]; !next.empty()) {
    finish(program, next.front());
    next.pop_front();
  } else if (!hanging.contains(program)) {
    finish(program);
  }
  on_start(program);
}

void WorkflowFixture::finish(const std::string& program, int status) {
  loop_.post()(
      [report = running_.at(program), status] { report({.status = W_EXITCODE(status, 0)}); });
}

void WorkflowFixture::resume() {
  store::Transaction transaction(*store_);
  resume_steps(*store_, record_);
  transaction.commit();
}

store::StepRecord WorkflowFixture::recorded(const std::string& path) {
  const store::Transaction transaction(*store_, store::Store::Access::Read);
  const std::vector<store::StepRecord> steps = store_->steps(record_.row);

  const auto step = std::ranges::find(steps, path, &store::StepRecord::path);
  if (step == steps.end()) {
    throw std::invalid_argument("there is no record of " + path);
  }
  return *step;
}

}  // namespace pwc::workflow
