// The producer and the consumer of a dataset each declare its done-flag. When the two differ, the
// one is not the other's producer, so the consumer waits for ever or starts too soon, unless the
// workflow happens to write both. One folder may also pass through stages on purpose.

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include <fmt/core.h>

#include "compiler/checks/rules.h"
#include "runtime/plan/shape.h"

namespace pwc::checks {
namespace {

using dependencies::Use;

// A job that itself reads the folder under the awaited flag is a later stage.
bool is_later_stage(const Context& context, plan::JobId job, const dependencies::Demand& demand) {
  const std::string folder = plan::skeleton_of(context.plan.expressions, demand.series.entry.text);

  return std::ranges::any_of(context.graph.demands_of(job), [&](dependencies::DemandId id) {
    const dependencies::Demand& own = context.graph.demands()[id];
    return own.done_flag == demand.done_flag &&
           plan::skeleton_of(context.plan.expressions, own.series.entry.text) == folder;
  });
}

// This is an `fs` action's `<touchz>`, or a command such as `touch` or `hdfs dfs -touchz`.
bool makes_file(const plan::Operation& operation, const std::string& ending,
                const plan::Expressions& expressions) {
  const auto has_ending = [&](plan::TextId text) {
    return plan::skeleton_of(expressions, text).ends_with(ending);
  };
  const auto is_touch = [&](plan::TextId word) {
    const std::string spelt = plan::skeleton_of(expressions, word);
    return spelt.ends_with("touch") || spelt == "-touchz";
  };

  if (const auto* change = std::get_if<plan::FileOperation>(&operation)) {
    return change->kind == plan::FileOperation::Kind::Touch && has_ending(change->path);
  }
  const auto* command = std::get_if<plan::Invocation>(&operation);
  return command != nullptr && std::ranges::any_of(command->words, is_touch) &&
         std::ranges::any_of(command->words, has_ending);
}

bool writes_flag(const Context& context, plan::JobId job, const std::string& flag) {
  const auto makes_flag = [&](const plan::Operation& operation) {
    return makes_file(operation, "/" + flag, context.plan.expressions);
  };

  for (const plan::Workflow& workflow :
       std::get<plan::Action>(context.plan.jobs[job].work).workflows) {
    for (const plan::WorkflowNode& node : workflow.nodes) {
      const auto* activity = std::get_if<plan::Activity>(&node.kind);
      if (activity != nullptr && std::ranges::any_of(activity->operations, makes_flag)) {
        return true;
      }
    }
  }
  return false;
}

// Two flags that one file declares are meant to differ.
std::optional<Use> producer_at_odds(const Context& context, const dependencies::Demand& demand,
                                    const ir::DatasetOrigin& read) {
  std::optional<Use> found;

  for (const dependencies::SupplyId supply : demand.other_stages) {
    for (const Use maker : context.graph.supplies()[supply].makers) {
      if (!context.is_coordinator(maker.job)) {
        continue;
      }

      const ir::DatasetOrigin& made =
          context.program.origin(maker.job).product_datasets[maker.index];
      if (made.done_flag_place.file == read.done_flag_place.file ||
          is_later_stage(context, maker.job, demand) ||
          writes_flag(context, maker.job, read.done_flag)) {
        return std::nullopt;
      }
      found = found.value_or(maker);
    }
  }
  return found;
}

diagnostics::Diagnostic& report_flags(const Context& context, Use consumer, Use producer,
                                      diagnostics::Diagnostics& out) {
  const ir::DatasetOrigin& read =
      context.program.origin(consumer.job).need_datasets[consumer.index];
  const ir::DatasetOrigin& made =
      context.program.origin(producer.job).product_datasets[producer.index];

  const std::string awaited =
      read.done_flag.empty() ? "no done-flag" : "the done-flag " + in_ticks(read.done_flag);
  const std::string declared = made.done_flag.empty() ? "none" : in_ticks(made.done_flag);

  return out
      .report(diagnostics::rules::done_flag_differs, read.done_flag_place,
              fmt::format("`{}` waits for {} in `{}`, but its producer declares {}",
                          context.name_of(consumer.job), awaited, read.name, declared))
      .label(read.done_flag.empty() ? "so it can start while the data is being written"
                                    : "so it may wait for ever")
      .note(made.done_flag_place,
            fmt::format("`{}` declares the dataset here", context.name_of(producer.job)));
}

}  // namespace

void check_done_flag_differs(const Context& context, diagnostics::Diagnostics& out) {
  std::set<source::Location> reported;

  // Consumers that agree with each other are one finding: it may be the producer that is wrong.
  std::map<std::pair<source::Location, plan::DoneFlag>, diagnostics::Diagnostic*> findings;

  for (const dependencies::Demand& demand : context.graph.demands()) {
    if (!context.is_coordinator(demand.users.front().job) ||
        context.may_be_made_elsewhere(demand)) {
      continue;
    }

    for (const Use user : demand.users) {
      const ir::DatasetOrigin& read = context.program.origin(user.job).need_datasets[user.index];
      const std::optional<Use> maker = producer_at_odds(context, demand, read);
      if (!maker || !reported.insert(read.done_flag_place).second) {
        continue;
      }

      diagnostics::Diagnostic*& finding =
          findings[{context.place_of_product(*maker), demand.done_flag}];
      if (finding == nullptr) {
        finding = &report_flags(context, user, *maker, out);
      } else {
        finding->note(read.done_flag_place,
                      fmt::format("`{}` waits for the same", context.name_of(user.job)));
      }
    }
  }

  for (const auto& [key, finding] : findings) {
    finding->help("declare the dataset once, in a file that both coordinators include");
  }
}

}  // namespace pwc::checks
