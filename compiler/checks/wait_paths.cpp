#include "compiler/checks/wait_paths.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace pwc::checks {
namespace {

using dependencies::Deadlock;
using dependencies::Wait;

std::string describe_wait(const Subject& subject, const Wait& wait) {
  return fmt::format("`{}` needs `{}`, from `{}`", subject.id_of(wait.run), wait.name,
                     subject.id_of(wait.producer));
}

}  // namespace

std::vector<WaitPath> distinct_paths(const Subject& subject, Deadlock::Kind kind) {
  std::vector<const Deadlock*> all;
  for (const Deadlock& deadlock : subject.deadlocks) {
    all.push_back(&deadlock);
  }
  std::ranges::stable_sort(all, {}, [](const Deadlock* deadlock) {
    return std::pair(deadlock->kind, deadlock->waits.front().run.moment.time);
  });

  std::set<source::Span> reported;
  std::vector<WaitPath> paths;

  for (const Deadlock* deadlock : all) {
    if (std::ranges::any_of(deadlock->waits, [&](const Wait& wait) {
          return reported.contains(place_of(subject, wait));
        })) {
      continue;
    }

    for (const Wait& wait : deadlock->waits) {
      reported.insert(place_of(subject, wait));
    }
    if (deadlock->kind == kind) {
      paths.push_back(deadlock->waits);
    }
  }
  return paths;
}

source::Span place_of(const Subject& subject, const Wait& wait) {
  return subject.place_of_need({wait.run.job, wait.need});
}

std::string describe_path(const Subject& subject, const WaitPath& path) {
  constexpr std::size_t max_named = 6;

  std::string text;
  for (std::size_t index = 0; index < std::min(path.size(), max_named); ++index) {
    text += in_ticks(subject.id_of(path[index].run)) + " -> ";
  }
  if (path.size() > max_named) {
    text += fmt::format("{} more -> ", path.size() - max_named);
  }
  return text + in_ticks(subject.id_of(path.back().producer));
}

void explain_path(const Subject& subject, const WaitPath& path, diagnostics::Diagnostic& finding) {
  constexpr std::size_t max_notes = 30;

  finding.label(describe_wait(subject, path.front()));

  // A long chain that a loop makes is shown by its first link.
  std::set<source::Span> shown;
  std::size_t left_out = 0;

  for (std::size_t index = 1; index < path.size(); ++index) {
    const source::Span place = place_of(subject, path[index]);
    if (shown.size() < max_notes && shown.insert(place).second) {
      finding.note(place, describe_wait(subject, path[index]));
    } else {
      ++left_out;
    }
  }

  if (left_out > 0) {
    finding.note(fmt::format("{} of the {} waits are not shown", left_out, path.size()));
  }
}

}  // namespace pwc::checks
