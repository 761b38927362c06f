#include "runtime/scheduler/work_digest.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include <absl/strings/str_cat.h>
#include <xxhash.h>

#include "runtime/plan/evaluate.h"

namespace pwc::scheduler {
namespace {

using Digest = std::uint64_t;
using Digests = std::vector<Digest>;

Digest digest_of_text(std::string_view text) {
  return XXH64(text.data(), text.size(), 0);
}

Digest in_order(const Digests& parts) {
  std::string text;
  for (const Digest part : parts) {
    absl::StrAppend(&text, part, ",");
  }
  return digest_of_text(text);
}

// The order of these parts is only that of their lines.
Digest in_any_order(Digests parts) {
  std::ranges::sort(parts);
  return in_order(parts);
}

template <class Number>
Digest digest_of_number(Number number) {
  return static_cast<Digest>(number);
}

// A node's digest takes in those of the nodes that it leads to, so neither names nor positions
// count.
class WorkDigester {
 public:
  WorkDigester(const plan::Plan& plan, const plan::Moment& moment)
      : expressions_(plan.expressions), moment_(moment) {}

  Digest of(const plan::Batch& batch) const {
    Digests commands;
    for (const plan::Step& step : batch.steps) {
      std::ranges::move(each(step.commands), std::back_inserter(commands));
    }
    return in_order(commands);
  }

  // Calls and transitions lead only to later workflows and nodes.
  Digest of(const plan::Action& action) {
    workflows_.resize(action.workflows.size());

    for (std::size_t workflow = workflows_.size(); workflow-- > 0;) {
      const std::vector<plan::WorkflowNode>& nodes = action.workflows[workflow].nodes;
      nodes_.assign(nodes.size(), 0);

      for (std::size_t node = nodes.size(); node-- > 0;) {
        nodes_[node] = of_variant(nodes[node].kind);
      }
      workflows_[workflow] = nodes_.empty() ? 0 : nodes_.front();
    }

    return in_order({in_any_order(each(action.config)), found_inputs(action),
                     workflows_.empty() ? 0 : workflows_.front()});
  }

 private:
  template <class Item>
  Digests each(const std::vector<Item>& items) const {
    Digests digests;
    digests.reserve(items.size());
    for (const Item& item : items) {
      digests.push_back(of(item));
    }
    return digests;
  }

  Digests each(const plan::List& list) const {
    return each(plan::render(expressions_, list, moment_));
  }

  template <class Variant>
  Digest of_variant(const Variant& variant) const {
    const auto of_kind = [this](const auto& kind) { return this->of(kind); };
    return in_order({variant.index(), std::visit(of_kind, variant)});
  }

  // The workflow learns these URIs only as it runs, so its texts do not show them.
  Digest found_inputs(const plan::Action& action) const {
    Digests inputs;
    for (const plan::Event& input : action.inputs) {
      if (!input.searches.empty() || !action.logic.empty()) {
        inputs.push_back(in_order({in_order(each(input.searches)), in_order(each(input.uris))}));
      }
    }
    return in_any_order(std::move(inputs));
  }

  Digest of(const plan::Search& search) const {
    return in_order({digest_of_number(search.direction), of(search.uri), of(search.nearest),
                     of(search.farthest)});
  }

  static Digest of(const std::string& text) { return digest_of_text(text); }

  Digest of(plan::StringId string) const { return of(expressions_.strings[string]); }

  Digest of(plan::NumberId number) const {
    return digest_of_number(plan::evaluate(expressions_, number, moment_));
  }

  // A text that has no value fails only the step that comes to it.
  Digest of(plan::TextId text) const {
    try {
      return of(plan::render(expressions_, text, moment_));
    } catch (const el::EvaluationError&) {
      return 0;
    }
  }

  Digest of(plan::NodeIndex node) const { return nodes_[node]; }

  Digest of(const plan::Property& property) const {
    return in_order({of(property.name), of(property.value)});
  }

  Digest of(const plan::FileOperation& operation) const {
    return in_order({digest_of_number(operation.kind), of(operation.path), of(operation.argument),
                     digest_of_number(operation.depth), digest_of_number(operation.skips_trash),
                     in_any_order(each(operation.settings))});
  }

  Digest of(const plan::WorkFile& file) const {
    return in_order({digest_of_number(file.kind), of(file.name), of(file.source)});
  }

  Digest of(const plan::Invocation& invocation) const {
    return in_order({in_order(each(invocation.words)), in_any_order(each(invocation.environment)),
                     in_any_order(each(invocation.files)), digest_of_number(invocation.capture)});
  }

  Digest of(const plan::Mail& mail) const {
    return in_order({of(mail.to), of(mail.cc), of(mail.bcc), of(mail.subject), of(mail.body),
                     of(mail.content_type), of(mail.attachments)});
  }

  Digest of(const plan::SubWorkflow& call) const {
    return in_order({workflows_[call.workflow], in_any_order(each(call.arguments))});
  }

  Digest of(const plan::Operation& operation) const { return of_variant(operation); }

  Digest of(const plan::Activity& activity) const {
    return in_order(
        {in_order(each(activity.operations)), of(activity.on_ok), of(activity.on_error)});
  }

  Digest of(const plan::Decision::Case& choice) const {
    return in_order({of(choice.condition), of(choice.target)});
  }

  Digest of(const plan::Decision& decision) const {
    return in_order({in_order(each(decision.cases)), of(decision.otherwise)});
  }

  Digest of(const plan::Fork& fork) const { return in_any_order(each(fork.paths)); }

  Digest of(const plan::Join& join) const { return of(join.next); }

  Digest of(const plan::Unrunnable& node) const { return of(node.type); }

  static Digest of(const plan::End& /*end*/) { return 0; }

  static Digest of(const plan::Kill& /*kill*/) { return 0; }

  const plan::Expressions& expressions_;
  plan::Moment moment_;
  Digests workflows_;

  // These are of the workflow that is being read.
  Digests nodes_;
};

}  // namespace

std::int64_t work_digest(const plan::Plan& plan, const plan::Run& run) {
  WorkDigester digester(plan, run.moment);
  const auto of_work = [&](const auto& work) { return digester.of(work); };

  try {
    return static_cast<std::int64_t>(std::visit(of_work, plan.jobs[run.job].work));
  } catch (const el::EvaluationError&) {
    return 0;
  }
}

}  // namespace pwc::scheduler
