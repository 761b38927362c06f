#include "runtime/operations/why.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/report/wording.h"
#include "runtime/support/shell_words.h"

namespace pwc::run_cli {
namespace {

// This gives the lines for each kind of fact.
class FactWriter {
 public:
  explicit FactWriter(std::string store_option) : store_option_(std::move(store_option)) {}

  std::string operator()(const operations::RootRun& run) const {
    const std::string note = run.state == store::State::Waiting ? "" : run.note;
    return fmt::format("{} {}\n", run.id, report::describe_state(run.state, note));
  }

  std::string operator()(operations::Orphan orphan) const {
    return report::describe_orphan(orphan);
  }

  std::string operator()(const std::vector<operations::Step>& steps) const {
    return report::format_steps(steps, "");
  }

  std::string operator()(const operations::FailedCommand& failure) const {
    return report::format_failure(failure, "");
  }

  std::string operator()(operations::LostRuntime /*fact*/) const {
    return "has lost its runtime; the next `run` or `tick` repeats it";
  }

  // The commands for a few runs show those for the rest.
  std::string operator()(const operations::UnregisteredRun& run) {
    constexpr int max_remedies = 5;
    if (++remedies_ > max_remedies) {
      return "";
    }

    const std::string arguments = fmt::format(
        "{} {} --filter {}{}", run.plan.empty() ? "PLAN" : support::shell_word(run.plan),
        time::format_date(run.date), report::exact_pattern(run.id), store_option_);
    return fmt::format(
        "to backfill it: pwc-run run {0}\nto mark it as done: pwc-run register {0} --state "
        "succeeded",
        arguments);
  }

  std::string operator()(const operations::TimeWait& wait) const { return report::describe(wait); }

  std::string operator()(const operations::CoordinatorLimit& limit) const {
    if (limit.kind == operations::CoordinatorLimit::Kind::Throttle) {
      return fmt::format(
          "is held by its coordinator's throttle of {}: so many actions wait already, first {}",
          limit.limit, limit.first_run);
    }
    return fmt::format("is held by its coordinator's concurrency limit of {}{}", limit.limit,
                       limit.first_run.empty() ? "" : ": " + limit.first_run + " is running");
  }

  std::string operator()(const operations::UnmetNeed& need) const { return report::describe(need); }

  std::string operator()(const operations::RepeatedNeed& repeated) const {
    return report::describe(repeated.need) + " (followed elsewhere in this tree)";
  }

  std::string operator()(const scheduler::InputReason& reason) const {
    if (reason.kind != scheduler::InputReason::Kind::NotProvided) {
      return scheduler::describe(reason);
    }
    return fmt::format("{}\nonce it is there: pwc-run provide {}{}", scheduler::describe(reason),
                       support::shell_word(reason.path), store_option_);
  }

  std::string operator()(const operations::PausedJob& paused) const {
    return report::describe(paused) + "\n" + report::how_to_resume(paused, store_option_);
  }

  std::string operator()(const scheduler::PoolUse& pool) const { return report::describe(pool); }

  std::string operator()(const operations::RecordedNote& note) const {
    return "at the runtime's last look: " + note.text;
  }

  std::string operator()(const operations::CanStart& fact) const {
    const auto& [node, host] = fact.placement;

    std::string text = "can start: it waits for a `run` or `tick`, or for a free slot of one (-j)";
    if (fact.gives_way) {
      text += "\nis part of a backfill, so today's runs go first";
    }
    if (node || host) {
      text +=
          fmt::format("\nis only for a worker{}{}", node ? " with the node `" + *node + "`" : "",
                      host ? " on the host `" + *host + "`" : "");
    }
    return text;
  }

 private:
  std::string store_option_;
  int remedies_ = 0;
};

}  // namespace

Exit why(const Options& options) {
  constexpr std::size_t max_margin = 32;
  FactWriter writer(options.store_option);

  operations::why(options.context, options.run_name(), [&](const operations::WhyLine& line) {
    const std::string margin(std::min(2 * line.depth, max_margin), ' ');
    print_data(indented(std::visit(writer, line.fact), margin));
  });
  return Exit::Fine;
}

}  // namespace pwc::run_cli
