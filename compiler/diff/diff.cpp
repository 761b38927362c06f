#include "compiler/diff/diff.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "compiler/diff/edges.h"
#include "compiler/diff/schedules.h"
#include "compiler/diff/settings.h"
#include "compiler/diff/templates.h"
#include "compiler/ir/wording.h"

namespace pwc::diff {
namespace {

using Kind = JobChange::Kind;

// Each count is a walk through the graph.
constexpr std::size_t max_downstream_counts = 500;

constexpr std::size_t max_edges_named = 10;

// One line names the jobs in `all` that are not in `others`. There is no line if there are none.
std::vector<std::string> line_of_jobs(const JobNames& all, const JobNames& others) {
  std::vector<std::string> names;
  for (const std::string_view name : all) {
    if (!others.contains(name)) {
      names.emplace_back(name);
    }
  }

  if (names.empty()) {
    return {};
  }
  return {ir::in_words(names, max_edges_named)};
}

JobNames names_in(const JobChange& entry) {
  JobNames names;
  for (const NamedJob& job : entry.jobs) {
    names.insert(job.name);
  }
  return names;
}

class Comparison {
 public:
  Comparison(const plan::Plan& before, const plan::Plan& after) : before_(before), after_(after) {}

  Difference run() {
    difference_.settings = compare_settings(before_.plan, after_.plan);

    for (const auto& [name, templates] : after_.jobs) {
      if (!before_.jobs.contains(name)) {
        compare_job(Kind::Added, name, {before_, after_, none_, templates});
      }
    }
    for (const auto& [name, templates] : before_.jobs) {
      if (!after_.jobs.contains(name)) {
        compare_job(Kind::Removed, name, {before_, after_, templates, none_});
      }
    }
    for (const auto& [name, templates] : after_.jobs) {
      if (const auto old = before_.jobs.find(name); old != before_.jobs.end()) {
        compare_job(Kind::Changed, name, {before_, after_, old->second, templates});
      }
    }

    count_downstream();
    return std::move(difference_);
  }

 private:
  void compare_job(Kind kind, std::string_view name, const JobPair& job) {
    std::vector<Change> changes;

    if (std::optional<Change> runs = compare_schedules(job)) {
      changes.push_back(std::move(*runs));
    }
    if (kind == Kind::Added) {
      std::ranges::move(list_templates(after_, job.new_templates), std::back_inserter(changes));
    } else if (kind == Kind::Changed) {
      std::ranges::move(compare_templates(job), std::back_inserter(changes));
    }
    if (const Change& edges = compare_edges(job); !edges.removed.empty() || !edges.added.empty()) {
      changes.push_back(edges);
    }

    if (!changes.empty()) {
      record(kind, name, std::move(changes));
    }
  }

  const Change& compare_edges(const JobPair& job) {
    const std::pair marks(old_edges_.upstream_mark(job.old_templates),
                          new_edges_.upstream_mark(job.new_templates));

    const auto [known, is_new] = edge_changes_.try_emplace(marks);
    if (is_new && marks.first != marks.second) {
      const JobNames before = old_edges_.upstream_of(job.old_templates);
      const JobNames after = new_edges_.upstream_of(job.new_templates);
      known->second = {"waits for", line_of_jobs(before, after), line_of_jobs(after, before)};
    }
    return known->second;
  }

  void record(Kind kind, std::string_view name, std::vector<Change> changes) {
    const auto [place, is_new] = places_.try_emplace({kind, changes}, difference_.jobs.size());
    if (is_new) {
      difference_.jobs.push_back({.kind = kind, .changes = std::move(changes)});
    }

    const ComparedPlan& compared = kind == Kind::Removed ? before_ : after_;
    const plan::Job& job = compared.plan.jobs[compared.jobs.at(name).front()];
    difference_.jobs[place->second].jobs.push_back(
        {std::string(name),
         fmt::format("{}:{}", compared.plan.expressions.strings[job.file], job.line)});
  }

  // A job that waited for these only in the old plan is affected too, if it is still there.
  std::size_t downstream_of(const JobNames& names) const {
    JobNames downstream = new_edges_.downstream_of(names);

    for (const std::string_view name : old_edges_.downstream_of(names)) {
      if (after_.jobs.contains(name)) {
        downstream.insert(name);
      }
    }
    return downstream.size();
  }

  void count_downstream() {
    JobNames all;

    for (JobChange& entry : difference_.jobs) {
      const JobNames names = names_in(entry);
      all.insert(names.begin(), names.end());

      if (difference_.jobs.size() <= max_downstream_counts) {
        entry.downstream = downstream_of(names);
      }
    }
    difference_.downstream = downstream_of(all);
  }

  const ComparedPlan before_;
  const ComparedPlan after_;
  const Edges old_edges_{before_};
  const Edges new_edges_{after_};
  const Templates none_;

  Difference difference_;
  std::map<std::pair<Kind, std::vector<Change>>, std::size_t> places_;
  std::map<std::pair<std::size_t, std::size_t>, Change> edge_changes_;
};

}  // namespace

Difference compare(const plan::Plan& before, const plan::Plan& after) {
  return Comparison(before, after).run();
}

}  // namespace pwc::diff
