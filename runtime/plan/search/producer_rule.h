// Many runs may give a name, and this rule says which of them a consumer waits for. The runtime
// searches for those runs and the exports list them, but both choose among them here.

#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "runtime/plan/search/name_search.h"

namespace pwc::plan {

// A consumer on `day` waits for all runs that give the name on that date or earlier, or failing
// those, on the first later date. A name with no date in it means only the latest date, up to
// `day`, on which it is made.
//
// `search(dates, wanted)` gives a vector of runs within those dates. `LastDay` asks for the runs of
// undated products, `All` for those of dated ones, and `FirstDay` for both. It may give runs of
// further days than the first or last.
template <class Search, class DayOf>
auto apply_producer_rule(time::Day day, Search search, DayOf day_of) {
  using Wanted = NameSearch::Wanted;

  const auto on_one_day = [&](time::DateRange dates, Wanted wanted) {
    auto runs = search(dates, wanted);
    if (!runs.empty()) {
      const auto [first, last] = std::ranges::minmax(runs, {}, day_of);
      const time::Day kept = std::invoke(day_of, wanted == Wanted::FirstDay ? first : last);
      std::erase_if(runs, [&](const auto& run) { return std::invoke(day_of, run) != kept; });
    }
    return runs;
  };

  const time::DateRange so_far{all_dates.first, day};
  auto runs = search(so_far, Wanted::All);

  const auto undated = on_one_day(so_far, Wanted::LastDay);
  runs.insert(runs.end(), undated.begin(), undated.end());

  if (runs.empty()) {
    runs = on_one_day({day + 1, all_dates.last}, Wanted::FirstDay);
  }
  return runs;
}

}  // namespace pwc::plan
