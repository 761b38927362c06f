// Turns a job's needs into inputs: flags for what PBC jobs make, and paths for the rest.

#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/backend/oozie/flags.h"
#include "compiler/backend/oozie/outside.h"
#include "compiler/dependencies/graph.h"

namespace pwc::backend::oozie {

struct Wait {
  Feed feed;

  // Every run of the job is in one of these. They live as long as the `Waits`.
  const std::vector<Share>* shares = nullptr;

  source::Span need;
};

// Seconds on the wall clock from the start of a PBC run's date until its action: when it is due,
// rounded up to a minute.
std::int64_t action_delay(const plan::Plan& plan, const plan::Job& job, const plan::Moment& run);

class Waits {
 public:
  Waits(const Context& context, const support::Store<plan::JobId, JobNames>& names)
      : context_(context), plan_(context.program.plan()), names_(names), graph_(plan_) {}

  // A coordinator has inputs already, so it gets only the flags.
  std::vector<Wait> of(plan::JobId job, Clock clock);

 private:
  // Jobs that make a need through the same supplies, and so are waited for on the same days.
  struct Producers {
    std::vector<dependencies::SupplyId> supplies;
    std::vector<const Feed*> flags;
  };

  struct Outside {
    OutsidePath path;
    std::set<std::string> done_flags;

    // Whether a coordinator makes it, so that the path is waited for even where PBC makes it too.
    bool is_for_every_name = false;
  };

  // For each group of producers and then the outside, the shares of each track.
  using Answer = std::vector<std::vector<std::vector<Share>>>;

  void add_need(plan::JobId id, std::size_t index, Clock clock, std::vector<Wait>& waits);
  std::vector<Producers> producers_of(const dependencies::Demand& demand) const;
  std::optional<Outside> outside_of(const dependencies::Demand& demand, source::Span place) const;

  const std::optional<Answer>& answer(const plan::Job& job, const dependencies::Demand& demand,
                                      const std::vector<Producers>& producers,
                                      const std::optional<Outside>& outside, Clock clock);

  const Context& context_;
  const plan::Plan& plan_;
  const support::Store<plan::JobId, JobNames>& names_;
  dependencies::Graph graph_;

  // Thousands of needs ask a few questions, once the text that they share with their producers is
  // left out.
  std::map<std::string, std::optional<Answer>> answers_;
};

}  // namespace pwc::backend::oozie
