#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/cli/commands.h"
#include "compiler/cli/output.h"
#include "compiler/cli/selection.h"
#include "compiler/inspect/graph/formats.h"
#include "compiler/inspect/job_names.h"
#include "runtime/support/near_match.h"

namespace pwc::cli {
namespace {

constexpr std::size_t max_graph_runs = 500'000;

// Past this, a Mermaid diagram cannot be read, and its `maxEdges` setting may refuse it.
constexpr std::size_t max_mermaid_edges = 500;

std::vector<plan::Run> runs_to_draw(const plan::Plan& plan, time::DateRange dates) {
  std::vector<plan::Run> runs;

  for_each_run(plan, dates, [&](const plan::Run& run) {
    if (runs.size() == max_graph_runs) {
      throw Failure(fmt::format("these dates have more than {} runs, which is a graph's limit",
                                max_graph_runs));
    }
    runs.push_back(run);
  });
  return runs;
}

std::vector<inspect::NodeId> nodes_in_focus(const inspect::Graph& graph, const plan::Plan& plan,
                                            const Options& options) {
  std::vector<inspect::NodeId> found = inspect::find_jobs(graph, plan, options.focus);
  if (!found.empty()) {
    return found;
  }

  std::vector<std::string> names;
  for (const inspect::Node& node : graph.nodes) {
    if (node.kind == inspect::Node::Kind::Run || node.kind == inspect::Node::Kind::Job) {
      const std::vector<std::string_view> own = inspect::names_for(node.names.front());
      names.insert(names.end(), own.begin(), own.end());
    }
  }

  const std::optional<std::string> match = support::near_match(options.focus, names);
  throw Failure(fmt::format(
      "there is no job `{}`{}\nhelp: {}", options.focus,
      graph.shows_jobs ? "" : " on " + options.dates,
      match ? fmt::format("did you mean `{}`?", *match) : "`pwc expand` lists the runs"));
}

std::string page_title(const Options& options) {
  return fmt::format(
      "{}, {}",
      project::normal_path(options.sources.paths.front(), *options.sources.file_system)
          .stem()
          .string(),
      options.dates.empty() ? "all dates" : options.dates);
}

// DATES may be left out. A word that is neither a date nor like a path is taken for a wrong date.
Options with_dates_apart(Options options) {
  std::vector<std::filesystem::path>& paths = options.sources.paths;
  const std::string first = paths.front();
  const bool is_like_path =
      first.find_first_of("./") != std::string::npos || options.sources.file_system->exists(first);

  if (paths.size() > 1 && (time::parse_dates(first) || !is_like_path)) {
    options.dates = first;
    paths.erase(paths.begin());
  } else if (time::parse_dates(first) && !is_like_path) {
    throw Failure("PATH is required\nhelp: `pwc graph --help` lists the arguments");
  }
  return options;
}

Exit draw(inspect::Graph graph, const plan::Plan& plan, const Options& options) {
  const std::vector<inspect::NodeId> focus =
      options.focus.empty() ? std::vector<inspect::NodeId>() : nodes_in_focus(graph, plan, options);

  // The page keeps every job, since its reader can move on from the focus.
  if (options.format == "html") {
    write_data(inspect::to_html(graph, plan, page_title(options),
                                focus.empty() ? std::nullopt : std::optional(focus.front())));
    return Exit::Fine;
  }

  if (!focus.empty()) {
    graph = inspect::focus_on(graph, focus);
  }

  const bool is_mermaid = options.format == "mermaid";
  write_data(is_mermaid ? inspect::to_mermaid(graph) : inspect::to_dot(graph, plan));

  if (is_mermaid && graph.edges.size() > max_mermaid_edges) {
    write_message(
        fmt::format("pwc: {} edges may be more than Mermaid will draw\n"
                    "help: try --focus JOB, or --format html\n",
                    graph.edges.size()));
  }
  return Exit::Fine;
}

}  // namespace

Exit graph(const Options& given) {
  const Options options = with_dates_apart(given);
  const std::optional<time::DateRange> dates =
      options.dates.empty() ? std::nullopt : std::optional(parse_dates_argument(options.dates));

  std::optional<plan::Plan> plan = load_plan(options.sources, options.compiler);
  if (!plan) {
    return Exit::BadInput;
  }

  if (!dates) {
    const inspect::Flow flow(std::move(*plan));
    return draw(inspect::make_job_graph(flow), flow.plan(), options);
  }

  require_compiled(*plan, *dates);
  return draw(inspect::make_graph(*plan, runs_to_draw(*plan, *dates)), *plan, options);
}

}  // namespace pwc::cli
