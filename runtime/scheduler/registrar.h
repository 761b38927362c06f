// Enters runs into a store. Each call is all or nothing.

#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/scheduler/catalog.h"
#include "runtime/scheduler/ports.h"
#include "runtime/scheduler/tick_range.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

// One process holds all of its runs in memory.
constexpr std::size_t max_runs_at_once = 2'000'000;

// As `plan::runs_on`, but throws std::length_error as soon as there are too many.
std::vector<plan::Run> list_runs(const plan::Plan& plan, plan::DateRange dates);

// What an operator asks of a registration.
struct Terms {
  // What becomes of a run that the store has already.
  enum class Known : std::uint8_t {
    Keep,     // it keeps its state
    Require,  // the same, and a run that is new is an error
    Reset     // it starts afresh
  };

  Known known = Known::Keep;

  // In place of the plan's. The state is for the runs that are new or reset.
  std::optional<State> state;
  std::optional<std::int64_t> priority;

  // Also sets back to waiting all that depends on the runs.
  bool restarts_downstream = false;

  // The runs are a choice, so the jobs that have none among them keep their definitions.
  bool is_partial = false;
};

struct Registration {
  std::size_t added = 0;
  std::size_t restarted_downstream = 0;
};

class Registrar {
 public:
  // `plan_file` holds the plan.
  Registrar(const plan::Plan& plan, std::string_view plan_file, store::Store& store)
      : plan_(plan), catalog_(plan), plan_file_(plan_file), store_(store) {}

  // `first_date` is the first of the dates that the runs were chosen from.
  Registration enter(std::span<const plan::Run> runs, plan::Day first_date, const Terms& terms);

  // Known runs keep their states, but those that failed or timed out get a fresh start. If one of
  // the runs is recorded as running, this continues that work instead, and its failures stand.
  void enter_or_restart(std::span<const plan::Run> runs, plan::Day first_date);

  // Enters what has fallen due since the last call. Gives every unfinished run of the plan.
  std::vector<plan::Run> enter_due(Time now, const std::optional<Since>& since);

 private:
  // Gets a run as it is planned and as it is known, if it is. Gives new progress for it, or
  // nothing.
  using Amend =
      std::function<std::optional<Progress>(const Record& planned, const std::optional<Record>&)>;

  void put(std::span<const plan::Run> runs, const Amend& amend = {});
  std::vector<std::string_view> jobs_to_define(std::span<const plan::Run> runs, const Terms& terms);
  std::size_t restart_downstream(std::span<const plan::Run> runs);
  std::vector<plan::Run> unfinished_runs();

  const plan::Plan& plan_;
  Catalog catalog_;
  std::string_view plan_file_;
  store::Store& store_;
};

// When the first run that is not due yet will be, or else a time at which to ask again.
Time next_due_time(const plan::Plan& plan, Time now);

}  // namespace pwc::scheduler
