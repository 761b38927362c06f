#include "runtime/operations/need_index.h"

#include <algorithm>
#include <set>
#include <utility>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/shape.h"
#include "runtime/scheduler/downstream.h"
#include "runtime/support/uri.h"

namespace pwc::operations {
namespace {

// Thousands of jobs may need, on each day for years, what one run has made.
constexpr std::size_t max_demanded_moments = 50'000;

constexpr std::array skeleton_holes{plan::digits_hole, plan::any_hole, '\0'};

// Plans may differ in the name node that they take a path to be on, and in whether its last part is
// a done-flag.
std::set<std::string> spellings_of(const plan::ProductName& product) {
  const auto& [text, flag] = product;
  if (!plan::is_path(text)) {
    return {text};
  }

  const bool has_flag = flag && !flag->empty();
  const std::string other =
      has_flag ? plan::flag_path(text, *flag) : text.substr(0, text.rfind('/'));
  return {text, other, scheduler::without_origin(text), scheduler::without_origin(other)};
}

// The result says whether any had to go.
bool keep_nearest(std::vector<plan::Moment>& moments, time::Day day, std::ptrdiff_t count) {
  if (std::ssize(moments) <= count) {
    return false;
  }

  const auto first = std::min(std::ranges::lower_bound(moments, day, {}, &plan::Moment::day),
                              moments.end() - count);
  moments = {first, first + count};
  return true;
}

}  // namespace

std::vector<Reading> readings_of(const scheduler::PlanCatalog& catalog, plan::JobId job) {
  const plan::List& needs = catalog.job({job}).needs;

  std::vector<Reading> readings;
  for (std::size_t index = 0; index < needs.size(); ++index) {
    readings.push_back({job, needs[index], index});
  }

  if (const plan::Action* action = catalog.action({job})) {
    const std::vector<bool> is_required = plan::required_inputs(*action);

    for (std::size_t index = 0; index < is_required.size(); ++index) {
      const plan::Event& input = action->inputs[index];
      for (const plan::Entry& entry : is_required[index] ? plan::List() : input.uris) {
        readings.push_back({.job = job, .entry = entry, .input = &input});
      }
    }
  }
  return readings;
}

std::vector<plan::Need> needs_of(const scheduler::PlanCatalog& catalog, const Reading& reading,
                                 plan::Moment moment) {
  const plan::Plan& plan = catalog.plan({reading.job});
  const plan::Run run = catalog.local({reading.job, moment});
  if (reading.input == nullptr) {
    return plan::needs_of(plan, run, reading.index);
  }

  std::vector<plan::Need> needs;
  for (std::string& uri : plan::render(plan.expressions, {reading.entry}, moment)) {
    needs.push_back(plan::need_for_input(plan, run, *reading.input, std::move(uri)));
  }
  return needs;
}

NeedIndex::NeedIndex(scheduler::PlanCatalog& catalog) : catalog_(catalog) {
  std::vector<std::string> skeletons;

  for (const store::JobRecord& record : catalog.job_table().jobs()) {
    for (const plan::JobId job : catalog.templates_of(record)) {
      for (const Reading& reading : readings_of(catalog, job)) {
        skeletons.push_back(entries_.emplace_back(make_entry(reading)).skeleton);
      }
    }
  }
  skeletons_.emplace(std::move(skeletons));
}

NeedIndex::Entry NeedIndex::make_entry(const Reading& reading) const {
  const plan::Run run{reading.job};
  const plan::Plan& plan = catalog_.plan(run);

  Entry entry{reading, reading.input != nullptr
                           ? reading.entry.text
                           : plan::need_entry(catalog_.job(run), reading.index).name.text};
  entry.skeleton = plan::skeleton_of(plan.expressions, entry.text);

  if (reading.input != nullptr) {
    entry.skeleton =
        plan::product_name(plan.naming, catalog_.action(run)->name_node, entry.skeleton,
                           plan.expressions.strings[reading.input->done_flag])
            .text;
  }

  // An origin that changes with the date stays, since the search has to spell it.
  if (plan::is_path(entry.skeleton) &&
      support::split_uri(entry.skeleton).origin.find_first_of(skeleton_holes.data()) ==
          std::string::npos) {
    entry.skeleton = scheduler::without_origin(entry.skeleton);
  }
  return entry;
}

std::vector<NeedIndex::Candidate> NeedIndex::candidates_for(const plan::ProductName& product) {
  std::vector<Candidate> candidates;
  for (const std::string& spelling : spellings_of(product)) {
    for (const std::uint32_t index : skeletons_->candidates(spelling)) {
      candidates.push_back({&entries_[index], spelling});
    }
  }
  return candidates;
}

std::vector<const Reading*> NeedIndex::readings_like(const plan::ProductName& product) {
  std::vector<const Reading*> readings;
  for (const Candidate& candidate : candidates_for(product)) {
    readings.push_back(&candidate.entry->reading);
  }
  return readings;
}

std::vector<plan::Moment> NeedIndex::moments_of(const Candidate& candidate, time::DateRange dates,
                                                plan::NameSearch::Wanted wanted) {
  const Reading& reading = candidate.entry->reading;
  const plan::Plan& plan = catalog_.plan({reading.job});
  const std::string_view skeleton = candidate.entry->skeleton;

  plan::Shape shape = plan::shape_of(plan.expressions, candidate.entry->text);
  shape.prefix = skeleton.substr(0, skeleton.find_first_of(skeleton_holes.data()));
  shape.suffix = shape.pieces.empty()
                     ? std::string_view()
                     : skeleton.substr(skeleton.find_last_of(skeleton_holes.data()) + 1);

  const std::optional<std::string_view> middle = shape.middle_of(candidate.spelling);
  if (!middle) {
    return {};
  }
  return searches_.try_emplace(&plan, plan)
      .first->second.find({shape.pieces, reading.entry.span, *middle,
                           catalog_.job({reading.job}).schedule, dates, wanted});
}

std::vector<NeedIndex::Demand> NeedIndex::demands_for(const plan::ProductName& product,
                                                      time::Day day, time::DateRange dates) {
  using Wanted = plan::NameSearch::Wanted;

  const std::vector<Candidate> candidates = candidates_for(product);
  std::vector<Demand> demands;

  for (const Candidate& candidate : candidates) {
    std::vector<plan::Moment> moments = moments_of(candidate, dates, Wanted::All);
    if (moments.empty()) {
      moments = moments_of(candidate, {dates.last + 1, plan::all_dates.last}, Wanted::FirstDay);
    }
    if (moments.empty()) {
      continue;
    }

    const auto share = static_cast<std::ptrdiff_t>(max_demanded_moments / candidates.size());
    has_left_any_out_ = keep_nearest(moments, day, share + 1) || has_left_any_out_;

    // A window has many needs, so the one for the product is picked out only once.
    const Reading& reading = candidate.entry->reading;
    for (plan::Need& need : needs_of(catalog_, reading, moments.front())) {
      if (need.name.text.ends_with(candidate.spelling)) {
        demands.push_back({&reading, std::move(need), moments});
      }
    }
  }
  return demands;
}

}  // namespace pwc::operations
