#include "runtime/report/graph_wording.h"

#include <fmt/core.h>

#include "runtime/report/status_wording.h"
#include "runtime/report/wording.h"

namespace pwc::report {
namespace {

using operations::Dependency;

std::string describe_exempt(const operations::ExemptRun& run) {
  return "not registered, and counts as met: it " + describe(run);
}

std::string describe_maker(const Dependency::Run& run) {
  return fmt::format("{}, {}", run.id, run.state ? store::name_of(*run.state) : "not registered");
}

std::string describe_maker(const operations::ExemptRun& run) {
  return fmt::format("{}, {}", run.id, describe_exempt(run));
}

std::string describe_maker(Dependency::NoRun source) {
  return source.is_made_outside ? "made outside the project" : "nothing produces it";
}

std::string describe_maker(Dependency::ListedRuns runs) {
  return fmt::format("{} runs, listed elsewhere in this tree", runs.count);
}

std::string describe_data(operations::DataSource source) {
  using enum operations::DataSource;

  const std::string maker = describe_maker(Dependency::NoRun{.is_made_outside = true});
  switch (source) {
    case LookedFor:
      return maker + ", and looked for before a run that needs it starts";
    case Picked:
      return "picked from the instances that are there when an action is about to start";
    case Awaited:
      return maker + ", and awaited until somebody provides it";
    case External:
      return maker + ", and taken on trust";
    case Nowhere:
      break;
  }
  return describe_maker(Dependency::NoRun());
}

}  // namespace

std::string describe_source(const Dependency& dependency) {
  return std::visit([](const auto& source) { return describe_maker(source); }, dependency.source);
}

std::string graph_note(const operations::DetailedNode& detailed) {
  const operations::GraphNode& node = detailed.node;

  if (detailed.status) {
    return status_note(*detailed.status);
  }
  if (node.exemption) {
    return describe_exempt(*node.exemption);
  }
  if (node.standing == operations::Standing::Unregistered) {
    return "not registered, so what needs it waits until it is backfilled or marked";
  }
  return node.source ? describe_data(*node.source) : "";
}

}  // namespace pwc::report
