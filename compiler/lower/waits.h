// The waits say what the jobs wait for and who makes it, in the graph that the checks have judged.
//
// On which dates it is made depends on what a target can say. awaited_days.h lists the days, for a
// target that must know them beforehand. task_waits.h serves one that can work them out as it runs.

#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/ir/program.h"

namespace pwc::lower {

enum class ProductId : std::uint32_t {};
enum class WaitId : std::uint32_t {};

// A job makes a product by the entry of its `products` that has this index.
struct Producer {
  plan::JobId job{};
  std::uint32_t index = 0;
};

// All the jobs that give the same names on the same schedule share one product.
struct Product {
  plan::Entry name;
  plan::ScheduleId schedule{};
  std::vector<Producer> producers;
};

// A PBC job needs this, and it may not come from a PBC job.
struct OutsideData {
  // Each of these must be at its path, and an empty one stands for the path itself. There are none
  // for a name that is no path.
  std::set<std::string> done_flags;

  // If a coordinator makes the data, the path is waited for even where a PBC job makes it too.
  bool is_made_by_coordinator = false;

  // Some name is there only once somebody provides it, whether or not it is a path.
  bool is_awaited = false;

  // When this is false, the checks found a PBC job for every name that needs one.
  bool is_required = false;
};

// All the jobs that need the same names on the same schedule share one wait.
struct Wait {
  // The name is spelt as it is compared, and the text as the source has it.
  plan::Entry name;
  plan::TextId written{};

  plan::ScheduleId schedule{};
  std::vector<plan::JobId> consumers;

  // Data can be looked for, so it may come from outside the project.
  bool is_data = false;

  // These products are known to give names that the wait needs.
  std::vector<ProductId> products;

  // This list has `products`, and those that may give a name on dates that were not compared.
  std::vector<ProductId> possible_products;

  // These are the known ones that may give a name as late as the run that needs it.
  std::vector<ProductId> simultaneous_products;

  // Every name was compared, and each is made or is excused.
  bool is_always_met = false;

  std::optional<OutsideData> outside;
};

struct Waits {
  support::Store<ProductId, Product> products;
  support::Store<WaitId, Wait> all;

  // A job has a wait for each entry of its `needs`. A job that is skipped has succeeded from the
  // start, and has none.
  support::SequenceStore<plan::JobId, WaitId> of_job;

  const Wait& operator[](WaitId wait) const { return all[wait]; }
};

Waits lower_waits(const ir::Program& program);

}  // namespace pwc::lower
