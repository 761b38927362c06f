#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "runtime/plan/search/name_search.h"

namespace pwc::plan {

// The cache keeps searches for names from repeating work. Thousands of products share a shape and a
// date, and so a question. A shape that is asked about many dates is spelt out for all of them.
class SearchCache {
 public:
  struct Question {
    std::span<const Piece> pieces;
    std::optional<Span> span;
    std::string_view name;
    ScheduleId schedule{};
    time::DateRange dates;
    NameSearch::Wanted wanted = NameSearch::Wanted::All;
  };

  explicit SearchCache(const Plan& plan) : plan_(plan) {}

  // The answer is that of `NameSearch::find`, and is valid until the next call.
  const std::vector<Moment>& find(const Question& question);

 private:
  struct Spelt {
    std::size_t searches = 0;

    // Each day is paired with the hash of its name. The list is sorted, and stays empty until it is
    // worth making.
    std::vector<std::pair<std::size_t, time::Day>> days;
  };

  std::vector<Moment> search(const Question& question, const std::string& shape);
  std::vector<Moment> look_up(const Question& question, const Spelt& spelt) const;

  const Plan& plan_;
  absl::flat_hash_map<std::pair<std::string, ScheduleId>, Spelt> spelt_;
  absl::flat_hash_map<
      std::tuple<std::string, std::string, ScheduleId, time::Day, time::Day, NameSearch::Wanted>,
      std::vector<Moment>>
      answers_;
};

}  // namespace pwc::plan
