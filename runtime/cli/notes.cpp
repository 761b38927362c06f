#include "runtime/cli/notes.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "runtime/cli/output.h"
#include "runtime/scheduler/reasons.h"
#include "runtime/support/shell_words.h"

namespace pwc::run_cli {
namespace {

constexpr std::size_t max_notes = 10;

bool is_selected_and_waiting(const scheduler::Node& node) {
  return node.is_selected && node.progress().state == store::State::Waiting;
}

// Empty when it waits only for other selected runs that wait too. `rootless` has the products that
// are known to be held back by such runs alone.
std::string root_of_wait(const scheduler::Graph& graph, scheduler::NodeId id,
                         scheduler::Timing timing, store::Time now,
                         std::set<scheduler::ProductId>& rootless) {
  if (std::optional<std::string> time = scheduler::time_reason(graph, id, timing, now)) {
    return *time;
  }
  if (graph[id].unmet_needs == 0) {
    return graph[id].progress().note;
  }

  for (const scheduler::ProductId need : graph[id].needs) {
    if (rootless.contains(need)) {
      continue;
    }

    for (const scheduler::Reason& reason : scheduler::reasons_for_lack(graph, need)) {
      if (!reason.producer || !is_selected_and_waiting(graph[*reason.producer])) {
        return reason.text;
      }
    }
    rootless.insert(need);
  }
  return "";
}

}  // namespace

void print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) {
    print_message("note: " + note);
  }
}

void announce_notes(const std::vector<std::string>& notes, ProgressPrinter& printer) {
  for (const std::string& note : notes) {
    printer.clear_line();
    printer.announce("note: " + note);
  }
}

std::vector<std::string> notes_on(const scheduler::Graph& graph,
                                  std::span<const scheduler::Assumption> assumptions) {
  std::vector<std::string> notes;

  for (const scheduler::Assumption& assumption :
       assumptions.first(std::min(assumptions.size(), max_notes))) {
    notes.push_back(scheduler::describe_assumption(graph, assumption));
  }
  if (assumptions.size() > max_notes) {
    notes.push_back(fmt::format("and {} more that count as met", assumptions.size() - max_notes));
  }
  return notes;
}

void print_waits(const scheduler::Graph& graph, scheduler::Timing timing, store::Time now) {
  std::optional<scheduler::NodeId> first_waiting;
  std::set<scheduler::ProductId> rootless;
  std::size_t shown = 0;

  for (std::size_t index = 0; index < graph.size() && shown < max_notes; ++index) {
    const auto id = static_cast<scheduler::NodeId>(index);
    if (!is_selected_and_waiting(graph[id])) {
      continue;
    }
    first_waiting = first_waiting.value_or(id);

    if (const std::string root = root_of_wait(graph, id, timing, now, rootless); !root.empty()) {
      print_message(fmt::format("note: {} {}", graph.id_of(id), root));
      ++shown;
    }
  }

  if (first_waiting) {
    print_message(fmt::format("help: `pwc-run why {}` follows a wait to its root",
                              support::shell_word(graph.id_of(*first_waiting))));
  }
}

}  // namespace pwc::run_cli
