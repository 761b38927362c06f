// Enters runs into a store. Each call is all or nothing, and leaves known runs in their state.

#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/scheduler/catalog.h"
#include "runtime/scheduler/ports.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

// One process holds all of its runs in memory.
constexpr std::size_t max_runs_at_once = 2'000'000;

// As `plan::runs_on`, but throws std::length_error as soon as there are too many.
std::vector<plan::Run> list_runs(const plan::Plan& plan, plan::DateRange dates);

class Registrar {
 public:
  // `plan_file` holds the catalog's plan.
  Registrar(Catalog& catalog, std::string_view plan_file, store::Store& store)
      : catalog_(catalog), plan_file_(plan_file), store_(store) {}

  // `first_date` is the first of the dates that the runs were chosen from. Gives how many are new.
  std::size_t enter(std::span<const plan::Run> runs, plan::Day first_date);

  // The same, and gives the runs that failed or timed out a fresh start. If one of the runs is
  // recorded as running, this continues that work instead, and its failures stand.
  void enter_or_restart(std::span<const plan::Run> runs, plan::Day first_date);

  // Enters what has fallen due since the last call. Gives every unfinished run of the plan.
  std::vector<plan::Run> enter_due(Time now, std::optional<plan::Day> since);

 private:
  store::PlanId keep_plan();

  // Gives the record if there was one.
  std::optional<Record> enter(const plan::Run& run);

  std::vector<plan::Run> unfinished_runs();

  Catalog& catalog_;
  std::string_view plan_file_;
  store::Store& store_;
};

}  // namespace pwc::scheduler
