// The index finds the needs that may be for a product, without reading the runs of every date. Only
// scheduler::Graph can say whether a given run is among the producers of such a need.

#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/plan/search/search_cache.h"
#include "runtime/plan/search/skeleton_index.h"
#include "runtime/scheduler/plan_catalog.h"

namespace pwc::operations {

// A job reads the entries of its needs, and the inputs that an action can start without.
struct Reading {
  plan::JobId job{};

  // It is as written.
  plan::Entry entry;

  // The entry has this index in the job's needs, or else is one of this input's.
  std::size_t index = 0;
  const plan::Event* input = nullptr;
};

// Jobs are numbered as in the catalog.
std::vector<Reading> readings_of(const scheduler::PlanCatalog& catalog, plan::JobId job);
std::vector<plan::Need> needs_of(const scheduler::PlanCatalog& catalog, const Reading& reading,
                                 plan::Moment moment);

class NeedIndex {
 public:
  // The catalog must outlive this.
  explicit NeedIndex(scheduler::PlanCatalog& catalog);

  // The text may be a skeleton.
  std::vector<const Reading*> readings_like(const plan::ProductName& product);

  // The job has this need at each of the moments.
  struct Demand {
    const Reading* reading = nullptr;
    plan::Need need;
    std::vector<plan::Moment> moments;
  };

  // A reading that asks for the product on none of the dates gives the first later date on which it
  // does. If there are too many moments, those from the product's `day` on are kept.
  std::vector<Demand> demands_for(const plan::ProductName& product, time::Day day,
                                  time::DateRange dates);

  bool has_left_any_out() const { return has_left_any_out_; }

 private:
  struct Entry {
    Reading reading;

    // The text is in the form in which it is compared, if the plan has that.
    plan::TextId text{};
    std::string skeleton;
  };

  struct Candidate {
    const Entry* entry = nullptr;
    std::string spelling;
  };

  Entry make_entry(const Reading& reading) const;
  std::vector<Candidate> candidates_for(const plan::ProductName& product);
  std::vector<plan::Moment> moments_of(const Candidate& candidate, time::DateRange dates,
                                       plan::NameSearch::Wanted wanted);

  scheduler::PlanCatalog& catalog_;
  std::vector<Entry> entries_;
  std::optional<plan::SkeletonIndex> skeletons_;
  std::map<const plan::Plan*, plan::SearchCache> searches_;
  bool has_left_any_out_ = false;
};

}  // namespace pwc::operations
