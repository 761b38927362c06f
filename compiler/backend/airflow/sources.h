// Which tasks meet a need, and how a sensor finds the runs of theirs to wait for.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "compiler/backend/airflow/layout.h"
#include "compiler/dependencies/graph.h"

namespace pwc::backend::airflow {

struct Source {
  TaskId task{};
  plan::Entry product;

  // The days on which a PBC task makes it.
  const time::DaySet* days = nullptr;

  // How many days from the consumer's date it can be made. Nothing if on any.
  std::optional<plan::Bounds> within;
};

// The day on which a name is made is `day + shift`, or with no `day`, the consumer's own.
struct MakingDay {
  std::optional<plan::NumberId> day;
  std::int64_t shift = 0;
};

struct Sources {
  std::vector<Source> all;

  // Nothing when the runs have to be searched for by name.
  std::optional<MakingDay> made_on;

  // Whether a job that has the need may make the same data in the same run.
  bool may_be_rewritten = false;
};

class SourceFinder {
 public:
  SourceFinder(const plan::Plan& plan, Layout& layout)
      : plan_(plan), layout_(layout), graph_(plan) {}

  const dependencies::Graph& graph() const { return graph_; }

  // Of the job's need with this index.
  const Sources& of(plan::JobId job, std::size_t need);

 private:
  using Demand = dependencies::Demand;
  using Series = dependencies::Series;
  using Supplies = std::vector<const dependencies::Supply*>;

  Supplies supplies_of(const Demand& demand) const;
  bool may_be_rewritten(const Demand& demand) const;
  std::vector<Source> by_task(const Demand& demand, const Supplies& supplies);

  bool is_made_on_same_day(const Demand& demand, const std::vector<Source>& sources);
  std::optional<MakingDay> printed_day(const Demand& demand, const Supplies& supplies) const;
  bool is_always_made(const Demand& demand, const Supplies& supplies, std::int64_t shift) const;

  bool gives_each_name_once(plan::TextId text, const time::DaySet* days);
  std::optional<plan::Bounds> distance(const Series& need, const Series& product);
  std::optional<plan::Bounds> reach_of(const Series& series);

  const plan::Plan& plan_;
  Layout& layout_;
  dependencies::Graph graph_;

  std::map<dependencies::DemandId, Sources> found_;
  std::map<std::pair<std::string, const time::DaySet*>, bool> are_distinct_;
  std::map<std::pair<std::string, plan::ScheduleId>, std::optional<plan::Bounds>> reaches_;
};

bool includes(const time::DaySet& whole, time::DaySet part);

}  // namespace pwc::backend::airflow
