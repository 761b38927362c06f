#include "compiler/inspect/subject.h"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "compiler/dependencies/pattern_fits.h"
#include "compiler/inspect/job_names.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/products.h"
#include "runtime/plan/shape.h"
#include "runtime/support/near_match.h"
#include "runtime/support/uri.h"

namespace pwc::inspect {
namespace {

// The test takes a skeleton.
using SkeletonTest = std::function<bool(const std::string&)>;

// `{date}`, `${YEAR}` and `#{_date_}` each become a hole.
std::string with_holes(std::string name) {
  for (std::size_t open = name.find('{'); open != std::string::npos; open = name.find('{')) {
    const std::size_t close = name.find('}', open);
    if (close == std::string::npos) {
      break;
    }

    const std::size_t begin =
        open > 0 && (name[open - 1] == '$' || name[open - 1] == '#') ? open - 1 : open;
    name.replace(begin, close + 1 - begin, 1, plan::digits_hole);
  }
  return name;
}

// A date is one hole here, however many fields it is printed in.
std::string with_joined_holes(std::string_view skeleton) {
  const std::string joint{plan::digits_hole, '-'};
  std::string joined;

  for (const char byte : skeleton) {
    if (byte != plan::digits_hole && byte != plan::any_hole) {
      joined += byte;
    } else if (joined.ends_with(joint)) {
      joined.pop_back();
    } else if (!joined.ends_with(plan::digits_hole)) {
      joined += plan::digits_hole;
    }
  }
  return joined;
}

// A name with holes stands for the texts that have theirs in the same places, and any other for
// those that can spell it.
SkeletonTest spells(const std::string& pattern) {
  const bool has_holes = pattern.find(plan::digits_hole) != std::string::npos;

  return [pattern, has_holes, joined = with_joined_holes(pattern)](const std::string& skeleton) {
    return has_holes ? plan::matches_pattern(joined, with_joined_holes(skeleton))
                     : dependencies::may_match(pattern, skeleton);
  };
}

// The stem of `sales_{date}` is `sales`.
std::string_view stem_of(std::string_view skeleton) {
  const std::string_view start =
      skeleton.substr(0, std::min(skeleton.find(plan::digits_hole), skeleton.find(plan::any_hole)));
  return start.size() < skeleton.size() ? start.substr(0, start.find_last_not_of("_-./=") + 1)
                                        : start;
}

class SubjectFinder {
 public:
  explicit SubjectFinder(const Flow& flow) : flow_(flow), plan_(flow.plan()) {}

  std::optional<Subject> jobs_where(const std::function<bool(plan::JobId)>& holds) const {
    Subject subject;
    for (std::size_t number = 0; number < plan_.jobs.size(); ++number) {
      if (const auto job = static_cast<plan::JobId>(number); holds(job)) {
        subject.templates.push_back(job);
      }
    }
    return subject.templates.empty() ? std::nullopt : std::optional(std::move(subject));
  }

  // A path that is given without a server is looked for on any.
  std::optional<Subject> products_where(Subject::Kind kind, const SkeletonTest& holds) const {
    const dependencies::Graph& graph = flow_.graph();
    const auto passes = [&](const dependencies::Series& series) {
      const std::string skeleton = plan::skeleton_of(plan_.expressions, series.entry.text);
      return holds(skeleton) ||
             (support::is_uri(skeleton) && holds(support::split_uri(skeleton).path));
    };

    Subject subject{kind};
    for (std::size_t number = 0; number < graph.demands().size(); ++number) {
      if (const auto id = static_cast<dependencies::DemandId>(number);
          passes(graph.demands()[id].series)) {
        subject.demands.push_back(id);
      }
    }

    const bool is_known =
        !subject.demands.empty() ||
        std::ranges::any_of(graph.supplies(), passes, &dependencies::Supply::series);
    return is_known ? std::optional(std::move(subject)) : std::nullopt;
  }

 private:
  const Flow& flow_;
  const plan::Plan& plan_;
};

// Each folder above a path is a name too.
void add_names_of_product(const plan::Expressions& expressions, plan::TextId text,
                          std::set<std::string>& names) {
  const std::string skeleton = plan::skeleton_of(expressions, text);
  const std::string_view stem = stem_of(skeleton);
  names.insert({plan::describe(expressions, text), std::string(stem)});

  for (std::size_t slash = stem.find('/', support::split_uri(stem).origin.size() + 1);
       slash != std::string_view::npos; slash = stem.find('/', slash + 1)) {
    names.emplace(stem.substr(0, slash));
  }
}

}  // namespace

std::optional<Subject> find_subject(const Flow& flow, const std::string& name) {
  using Kind = Subject::Kind;

  const plan::Plan& plan = flow.plan();
  const SubjectFinder finder(flow);

  // A path is spelt as the plan compares it, but stays off the name node.
  const std::string written = with_holes(name);
  const std::string product =
      plan::product_name({.done_flags = plan.naming.done_flags}, "", written, std::nullopt).text;
  const bool is_path = plan::is_path(written);

  const SkeletonTest is_id = spells(written);
  std::optional<Subject> found =
      finder.jobs_where([&](plan::JobId job) { return flow.name_of(job) == name; });

  if (!found && !is_path) {
    found = finder.jobs_where([&](plan::JobId job) {
      return is_id(plan::skeleton_of(plan.expressions, plan.jobs[job].id));
    });
  }
  if (!found) {
    found = finder.products_where(Kind::Product, spells(product));
  }
  if (!found) {
    found = finder.jobs_where([&](plan::JobId job) {
      return std::ranges::count(names_for(flow.name_of(job)), name) > 0;
    });
  }
  if (!found && is_path) {
    found = finder.products_where(Kind::Folder,
                                  spells(product + (product.ends_with('/') ? "*" : "/*")));
  }
  if (!found && is_path) {
    found = finder.products_where(Kind::Folder, spells(product + "*"));
  }
  if (!found) {
    found = finder.products_where(
        Kind::Product, [&](const std::string& skeleton) { return stem_of(skeleton) == name; });
  }
  return found;
}

std::optional<std::string> nearest_subject(const Flow& flow, const std::string& name) {
  const plan::Plan& plan = flow.plan();
  std::set<std::string> names;

  for (const plan::Job& job : plan.jobs) {
    for (const std::string_view known : names_for(plan.expressions.strings[job.name])) {
      names.emplace(known);
    }
    for (const plan::List* list : {&job.needs, &job.products}) {
      for (const plan::Entry& entry : *list) {
        add_names_of_product(plan.expressions, entry.text, names);
      }
    }
    for (const auto* entries : {&job.compared_needs, &job.compared_products}) {
      for (const plan::ProductEntry& entry : *entries) {
        add_names_of_product(plan.expressions, entry.name.text, names);
      }
    }
  }

  // The slip in an id or a path is looked for in what comes before its date.
  const std::vector<std::string> candidates(names.begin(), names.end());
  const std::string undated = name.substr(0, name.find_last_not_of("0123456789_-/@") + 1);

  if (const std::optional<std::string> start = support::near_match(undated, candidates)) {
    const std::string whole = *start + name.substr(undated.size());
    return find_subject(flow, whole) ? whole : *start;
  }
  if (names.contains(undated)) {
    return undated;
  }
  return support::near_match(name, candidates);
}

}  // namespace pwc::inspect
