// Before a forecast is played, these say of each run by itself when it may start and how long it
// takes.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/forecast/estimates.h"
#include "runtime/forecast/forecast.h"
#include "runtime/forecast/simulation.h"

namespace pwc::forecast {

struct Expectation {
  // These are as in the real store.
  std::optional<State> state;
  std::int32_t attempt = 0;

  Time due;
  Duration duration{};

  // An attempt that is under way goes on for this long.
  Duration time_left{};

  // The run cannot start before this time, whatever other runs do, and the wait says why.
  Time not_before = Time::min();
  Wait wait;

  // A runtime wrote this when it last missed the run's data.
  std::string note;

  Doubt doubt = Doubt::None;
  bool is_overdue = false;
  bool gives_up = false;
};

class Expectations final : public Timetable {
 public:
  // The graph has all the runs that are to be played, and nothing has been played yet.
  Expectations(const scheduler::Graph& graph, const TimingTable& timings, Time now,
               bool has_workers);

  // The result is null for a run that is not selected.
  const Expectation* find(NodeId id) const;

  double pace() const { return pace_; }

  Duration duration_of(NodeId id) const override;
  std::optional<Time> not_before(NodeId id) const override;

 private:
  double present_pace() const;
  Expectation expect(NodeId id) const;
  void expect_duration(NodeId id, const store::JobTimings& timings, Expectation& expected) const;
  void expect_start_time(NodeId id, Expectation& expected) const;
  void expect_data(NodeId id, const store::JobTimings& timings, Expectation& expected) const;
  std::optional<scheduler::ProductId> outside_need(NodeId id) const;
  Time end_of_patience(NodeId id, Time due) const;

  const scheduler::Graph& graph_;
  const TimingTable& timings_;
  Time now_;
  bool has_workers_;
  double pace_;

  std::vector<Expectation> by_node_;
};

}  // namespace pwc::forecast
