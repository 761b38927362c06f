#include "compiler/frontend/oozie/workflow/lower.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/rules/oozie.h"

namespace pwc::frontend::oozie::workflow {
namespace {

bool is_passed_through(const Step& step) {
  return step.node->kind == Node::Kind::Start ||
         (step.node->kind == Node::Kind::Decision && step.next.size() == 1 && step.missing.empty());
}

// As its bytes are, since it need not be text.
std::optional<std::string> read_attachment(const std::filesystem::path& file) {
  std::error_code error;
  std::ifstream stream(file, std::ios::binary);
  if (!stream || std::filesystem::file_size(file, error) > source::max_file_size) {
    return std::nullopt;
  }
  return std::string(std::istreambuf_iterator<char>(stream), {});
}

class Lowering {
 public:
  Lowering(const Graph& graph, Session& session)
      : session_(session),
        texts_(session.context.program.texts()),
        positions_(graph.nodes.size()),
        graph_(graph) {}

  plan::Workflow run(const std::vector<Step>& steps) {
    assign_positions(steps);

    plan::Workflow workflow;
    for (const Step& step : steps) {
      if (!is_passed_through(step)) {
        workflow.nodes.push_back({texts_.intern(step.node->name), lower_step(step)});
      }
    }
    return workflow;
  }

 private:
  using Kind = decltype(plan::WorkflowNode::kind);

  void assign_positions(const std::vector<Step>& steps) {
    auto next = static_cast<plan::NodeIndex>(std::ranges::count(steps, false, is_passed_through));

    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      positions_[step->node - graph_.nodes.data()] =
          is_passed_through(*step) ? positions_[step->next.front()] : --next;
    }
  }

  Kind lower_step(const Step& step) {
    if (step.node->kind == Node::Kind::End) {
      return plan::End{};
    }
    if (step.node->kind == Node::Kind::Kill) {
      return plan::Kill{texts_.store(step.parts.front().written.value.text)};
    }

    if (step.node->kind != Node::Kind::Action) {
      return unrunnable(step, {fmt::format("a `<{}>`", step.work->name), step.work->span});
    }
    if (step.work->name != "shell" || !step.work->space.starts_with("uri:oozie:shell-action:")) {
      return unrunnable(step,
                        {fmt::format("the action type `{}`", step.work->name), step.work->span});
    }
    return lower_shell(step);
  }

  Kind lower_shell(const Step& step) {
    if (const std::optional<Obstacle> obstacle = find_obstacle(step)) {
      return unrunnable(step, *obstacle);
    }

    plan::Invocation shell;
    ir::Text program = step.all("exec").front()->value.text;

    for (const Written* path : step.all("file")) {
      const std::optional<plan::WorkFile> attachment = attach(*path, step);
      if (!attachment) {
        return unrunnable(step,
                          {"a `<file>` that the plan cannot carry from the project", path->span});
      }

      // Oozie runs a program that the action brings by its name alone.
      const std::string name = texts_.load(attachment->name).literal();
      if (program.is_constant() && program.literal().ends_with("/" + name)) {
        program = name;
      }
      shell.files.push_back(*attachment);
    }

    shell.words = store_all(step.all("argument"));
    shell.words.insert(shell.words.begin(), texts_.store(program));
    shell.environment = store_all(step.all("env-var"));
    return plan::Activity{
        texts_.intern("shell"), {shell}, {}, positions_[step.next[0]], positions_[step.next[1]]};
  }

  // The settings for Hadoop are not used, so only a missing variable matters in those.
  static std::optional<Obstacle> find_obstacle(const Step& step) {
    for (const Part& part : step.parts) {
      const bool is_used = part.path == "exec" || part.path == "argument" ||
                           part.path == "env-var" || part.path == "file";

      if (!part.written.is_known() && (is_used || !step.missing.empty())) {
        return step.obstacle.value_or(Obstacle{"a value that is not known", part.written.span});
      }
      if (part.path.starts_with("prepare/")) {
        return Obstacle{"`<prepare>`", (*step.work)["prepare"].span};
      }
      if (part.path == "archive") {
        return Obstacle{"`<archive>`", part.written.span};
      }
    }
    return std::nullopt;
  }

  // `path#name` is laid down as `name`.
  std::optional<plan::WorkFile> attach(const Written& path, const Step& step) {
    const std::size_t mark = path.word().find('#');
    const std::string file = path.word().substr(0, mark);
    const std::filesystem::path name = mark == std::string::npos
                                           ? std::filesystem::path(file).filename().native()
                                           : path.word().substr(mark + 1);

    const Location location =
        session_.locator.find({file, "", session_.folder_of(step.work->span)});
    const bool is_plain_name =
        !name.empty() && name == name.filename() && name != "." && name != "..";
    if (!path.value.is_constant() || !is_plain_name || location.kind != Location::Kind::Found ||
        !session_.locator.holds(location.file)) {
      return std::nullopt;
    }

    const std::optional<std::string> content = read_attachment(location.file);
    if (!content) {
      return std::nullopt;
    }
    return plan::WorkFile{plan::WorkFile::Kind::Content, texts_.store(name.native()),
                          texts_.store(*content)};
  }

  std::vector<plan::TextId> store_all(const std::vector<const Written*>& texts) {
    std::vector<plan::TextId> stored;
    stored.reserve(texts.size());
    for (const Written* text : texts) {
      stored.push_back(texts_.store(text->value.text));
    }
    return stored;
  }

  plan::Unrunnable unrunnable(const Step& step, const Obstacle& obstacle) {
    const std::string reason =
        fmt::format("pwc-run cannot run `{}`, because of {}", step.node->name, obstacle.what);

    // One is enough to say that the workflow does not run.
    if (!std::exchange(has_reported_, true)) {
      session_.context.diagnostics.report(diagnostics::rules::unrunnable_node, obstacle.span,
                                          reason);
    }

    plan::Unrunnable node{texts_.intern(reason), texts_.intern(step.work->name)};
    for (const Part& part : step.parts) {
      if (part.written.is_known() && !is_secret(part.path)) {
        node.settings.push_back({texts_.intern(part.path), texts_.store(part.written.value.text)});
      }
    }
    for (const std::size_t target : step.next) {
      node.transitions.push_back(positions_[target]);
    }
    return node;
  }

  static bool is_secret(std::string_view path) {
    return path == "password" || path.starts_with("credentials/");
  }

  Session& session_;
  ir::Texts& texts_;

  // For each node of the graph, where it or its stand-in is in the plan.
  std::vector<plan::NodeIndex> positions_;

  const Graph& graph_;
  bool has_reported_ = false;
};

}  // namespace

plan::Workflow lower(const Graph& graph, const std::vector<Step>& steps, Session& session) {
  return Lowering(graph, session).run(steps);
}

}  // namespace pwc::frontend::oozie::workflow
