#include "runtime/operations/wait_tree.h"

#include <algorithm>
#include <utility>

#include "runtime/operations/lookup.h"

namespace pwc::operations {
namespace {

// The first most needs somebody. What is before `Data` does not pass by itself.
enum class RootKind : std::uint8_t { Failure, Hold, Data, Turn };

RootKind root_kind_of(const Producer& run) {
  if (run.state && store::is_failure(*run.state)) {
    return RootKind::Failure;
  }
  return run.state > store::State::Succeeded ? RootKind::Hold : RootKind::Turn;
}

template <class... Facts>
bool is_fact_of(const WhyLine& line) {
  return (std::holds_alternative<Facts>(line.fact) || ...);
}

RootKind root_kind_of(const WhyLine& reason) {
  if (is_fact_of<Orphan, LostRuntime, UnregisteredRun, UnmetNeed, PausedJob>(reason)) {
    return RootKind::Hold;
  }
  return is_fact_of<scheduler::InputReason, RecordedLook>(reason) ? RootKind::Data : RootKind::Turn;
}

// It is given the lines in their order, and follows which run each is about.
class TreeRootFinder {
 public:
  explicit TreeRootFinder(const store::Record& run) {
    enter({run.id, run.date, run.progress.state, run.progress.note});
  }

  void add(const WhyLine& line) {
    constexpr std::size_t max_reasons = 10;

    path_.resize(line.depth);
    Candidate& subject = candidates_[path_.back()];
    const auto* need = std::get_if<UnmetNeed>(&line.fact);

    if (need != nullptr && need->producer) {
      subject.needs_other_run = true;
      enter(*need->producer);
    } else if (is_fact_of<RepeatedNeed>(line)) {
      subject.needs_other_run = true;
    } else {
      subject.kind = std::min(subject.kind, root_kind_of(line));
      if (subject.root.reasons.size() < max_reasons) {
        subject.root.reasons.push_back(line);
      }
    }
  }

  void give_roots(WaitTree& tree) {
    constexpr std::size_t max_roots = 5;

    for (const RootKind kind :
         {RootKind::Failure, RootKind::Hold, RootKind::Data, RootKind::Turn}) {
      for (Candidate& candidate : candidates_) {
        const bool is_root =
            candidate.kind == kind && (!candidate.needs_other_run || kind < RootKind::Data);

        if (is_root && ++tree.root_count <= max_roots) {
          tree.roots.push_back(std::move(candidate.root));
        }
      }
    }
  }

 private:
  struct Candidate {
    WaitRoot root;
    RootKind kind = RootKind::Turn;
    bool needs_other_run = false;
  };

  void enter(const Producer& run) {
    path_.push_back(candidates_.size());
    candidates_.push_back({{run}, root_kind_of(run)});
  }

  std::vector<Candidate> candidates_;

  // These candidates lead from the run that was asked about to the latest line's.
  std::vector<std::size_t> path_;
};

}  // namespace

WaitTree wait_tree(const Context& context, const RunName& name, std::size_t max_lines) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);
  const store::Record record = find_run(*store, name);

  WaitTree tree;
  if (record.progress.state == store::State::Succeeded) {
    return tree;
  }

  TreeRootFinder finder(record);
  why_as_recorded(*store, record, [&](const WhyLine& line) {
    finder.add(line);
    if (++tree.line_count <= max_lines) {
      tree.lines.push_back(line);
    }
  });
  finder.give_roots(tree);

  const process::JobFiles files(context.store);
  for (WaitRoot& root : tree.roots) {
    const time::Day date = root.run.date;

    if (const auto run = look_up_run(*store, {root.run.id, {date, date}})) {
      root.failure = failed_command(*store, *run, files);
    }
  }
  return tree;
}

}  // namespace pwc::operations
