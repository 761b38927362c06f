#include "runtime/report/why_wording.h"

#include <fmt/core.h>

#include "runtime/report/wording.h"

namespace pwc::report {
namespace {

struct FactWriter {
  template <class Fact>
  std::string operator()(const Fact& fact) const {
    return describe(fact);
  }

  std::string operator()(const operations::RootRun& run) const {
    const std::string note = run.state == store::State::Waiting ? "" : run.note;
    return fmt::format("{} {}\n", run.id, describe_state(run.state, note));
  }

  std::string operator()(operations::Orphan orphan) const { return describe_orphan(orphan); }

  std::string operator()(const std::vector<operations::Step>& steps) const {
    return format_steps(steps, "");
  }

  std::string operator()(const operations::FailedCommand& failure) const {
    return format_failure(failure, "");
  }

  std::string operator()(operations::LostRuntime /*fact*/) const {
    return "has lost its runtime; the next `run` or `tick` repeats it";
  }

  std::string operator()(const operations::UnregisteredRun& /*run*/) const {
    return "is not registered";
  }

  std::string operator()(const operations::CoordinatorLimit& limit) const {
    if (limit.kind == operations::CoordinatorLimit::Kind::Throttle) {
      return fmt::format(
          "is held by its coordinator's throttle of {}: so many actions wait already, first {}",
          limit.limit, limit.first_run);
    }
    return fmt::format("is held by its coordinator's concurrency limit of {}{}", limit.limit,
                       limit.first_run.empty() ? "" : ": " + limit.first_run + " is running");
  }

  std::string operator()(const operations::RepeatedNeed& repeated) const {
    return describe(repeated.need) + " (followed elsewhere in this tree)";
  }

  std::string operator()(const scheduler::InputReason& reason) const {
    return scheduler::describe(reason);
  }

  std::string operator()(const operations::RecordedLook& look) const {
    return "at the runtime's last look: " + look.note;
  }

  std::string operator()(const operations::UnseenData& data) const {
    return fmt::format("needs {}{}, which no runtime has reported missing", data.path,
                       data.more == 0 ? "" : fmt::format(" (and {} more)", data.more));
  }

  std::string operator()(const operations::CanStart& fact) const {
    const auto& [node, host] = fact.placement;

    std::string text =
        fmt::format("can start{}: it waits for a `run` or `tick`, or for a free slot of one (-j)",
                    fact.needs_unseen_data ? " if its data is there" : "");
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
};

}  // namespace

std::string describe(const operations::WhyLine& line) {
  return std::visit(FactWriter(), line.fact);
}

}  // namespace pwc::report
