#include "runtime/workflow/dry_run.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/mounts.h"
#include "runtime/process/mail.h"
#include "runtime/support/shell_words.h"
#include "runtime/workflow/drop_table.h"
#include "runtime/workflow/errors.h"
#include "runtime/workflow/file_system.h"
#include "runtime/workflow/step_operations.h"

namespace pwc::workflow {
namespace {

class DryRun {
 public:
  DryRun(const plan::Plan& plan, const plan::Run& run, const std::vector<plan::Mount>& mounts)
      : plan_(plan),
        action_(std::get<plan::Action>(plan.jobs[run.job].work)),
        moment_(run.moment),
        mounts_(plan::all_mounts(plan, mounts)) {}

  // Transitions lead only to later nodes, so one pass finds all that can be reached.
  void walk(plan::WorkflowIndex index, const std::string& prefix) {
    const std::vector<plan::WorkflowNode>& nodes = action_.workflows[index].nodes;
    std::vector<Way> ways(nodes.size(), Way::None);
    ways.front() = Way::Normal;

    for (std::size_t position = 0; position < nodes.size(); ++position) {
      const Way way = ways[position];
      if (way == Way::None) {
        continue;
      }

      const plan::WorkflowNode& node = nodes[position];
      const std::string path = prefix + string(node.name);
      const char* remark = way == Way::AfterError ? ", after an error" : "";
      std::vector<plan::NodeIndex> next = plan::transitions_of(node);

      if (const auto* activity = std::get_if<plan::Activity>(&node.kind)) {
        lines.push_back(fmt::format("# {} ({}{})", path, string(activity->type), remark));
        show(*activity, path);
        ways[activity->on_error] = std::max(ways[activity->on_error], Way::AfterError);
        next = {activity->on_ok};
      } else if (const auto* decision = std::get_if<plan::Decision>(&node.kind)) {
        lines.push_back(fmt::format("# {} (decision{})", path, remark));
        next = show(*decision, nodes);
      } else if (const auto* unrunnable = std::get_if<plan::Unrunnable>(&node.kind)) {
        lines.push_back(fmt::format("# {} cannot be run: {}", path, string(unrunnable->reason)));
        next.clear();
      } else if (std::holds_alternative<plan::Kill>(node.kind) && way == Way::Normal) {
        lines.push_back(fmt::format("# {} (kill)", path));
      }

      for (const plan::NodeIndex target : next) {
        ways[target] = std::max(ways[target], way);
      }
    }
  }

  std::vector<std::string> lines;

 private:
  enum class Way : std::uint8_t { None, AfterError, Normal };

  // The result is the nodes that the decision may go to.
  std::vector<plan::NodeIndex> show(const plan::Decision& decision,
                                    const std::vector<plan::WorkflowNode>& nodes) {
    std::vector<plan::NodeIndex> targets;
    plan::NodeIndex last = decision.otherwise;

    try {
      for (const plan::Decision::Case& each : decision.cases) {
        const std::string condition = text(each.condition);
        if (condition == "true") {
          last = each.target;
          break;
        }
        if (condition.find("${") != std::string::npos) {
          lines.push_back(
              fmt::format("#   to {} if {}", string(nodes[each.target].name), condition));
          targets.push_back(each.target);
        }
      }
    } catch (const el::EvaluationError& error) {
      foresee(error);
      return targets;
    }

    lines.push_back(
        fmt::format("#   to {}{}", string(nodes[last].name), targets.empty() ? "" : " otherwise"));
    targets.push_back(last);
    return targets;
  }

  void show(const plan::Activity& activity, const std::string& path) {
    try {
      for (const plan::Operation& operation : activity.operations) {
        std::visit([&](const auto& kind) { show(kind, path); }, operation);
      }
    } catch (const std::runtime_error& error) {
      foresee(error);
    } catch (const std::invalid_argument& error) {
      foresee(error);
    }
  }

  void show(const plan::FileOperation& operation, const std::string& /*path*/) {
    FileChange change = render_change(plan_.expressions, operation, moment_);
    change.has_expressions = (change.path + change.argument).find("${") != std::string::npos;
    if (!change.has_expressions) {
      require_safe(change, mounts_);
    }

    const bool drops = drops_table(change, mounts_);
    if (plan::local_path(mounts_, change.path) || (drops && change.has_expressions)) {
      lines.push_back(describe(change));
    } else if (drops) {
      lines.push_back(support::quote_words(drop_call(plan_, change.path)));
    } else {
      for (const std::vector<std::string>& words : hadoop_calls(plan_, change)) {
        lines.push_back(support::quote_words(words));
      }
    }
  }

  void show(const plan::Invocation& invocation, const std::string& /*path*/) {
    std::vector<std::string> words;
    for (const plan::TextId word : invocation.words) {
      words.push_back(text(word));
    }

    for (const plan::TextId entry : invocation.environment) {
      lines.push_back("#   with " + support::shell_word(text(entry)));
    }
    lines.push_back(support::quote_words(words));
  }

  void show(const plan::Mail& mail, const std::string& /*path*/) {
    const process::Mail message{.to = split_list(text(mail.to)),
                                .cc = split_list(text(mail.cc)),
                                .bcc = split_list(text(mail.bcc))};
    lines.push_back(support::quote_words(process::sendmail_words(plan_, message)));
  }

  void show(const plan::SubWorkflow& call, const std::string& path) {
    walk(call.workflow, path + "/");
  }

  void foresee(const std::exception& error) {
    lines.push_back(fmt::format("#   fails: {}", error.what()));
  }

  const std::string& string(plan::StringId id) const { return plan_.expressions.strings[id]; }

  // The user is the one fact of a run that is known beforehand.
  std::string text(plan::TextId id) const {
    return absl::StrReplaceAll(plan::render(plan_.expressions, id, moment_),
                               {{el::spell_call(el::Function::User, {}), user_}});
  }

  const plan::Plan& plan_;
  const plan::Action& action_;
  plan::Moment moment_;
  std::vector<plan::Mount> mounts_;
  std::string user_ = user_name();
};

}  // namespace

std::vector<std::string> dry_run_lines(const plan::Plan& plan, const plan::Run& run,
                                       const std::vector<plan::Mount>& mounts) {
  DryRun rehearsal(plan, run, mounts);
  rehearsal.walk(0, "");
  return std::move(rehearsal.lines);
}

}  // namespace pwc::workflow
