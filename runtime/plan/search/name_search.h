#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/plan/bounds.h"
#include "runtime/plan/plan.h"

namespace pwc::plan {

constexpr time::DateRange all_dates{INT32_MIN, INT32_MAX};

// The search finds the runs of a schedule on which some pieces spell a name. It halves the dates,
// and drops each half whose bounds cannot give the name's digits, so a thousand years take a few
// dozen steps.
class NameSearch {
 public:
  enum class Wanted : std::uint8_t { All, FirstDay, LastDay };

  // With a span, a run matches if any of its items does.
  NameSearch(const Plan& plan, std::span<const Piece> pieces, std::optional<Span> span,
             std::string_view name)
      : plan_(plan), pieces_(pieces), span_(span), name_(name) {}

  // The oldest run comes first.
  std::vector<Moment> find(const Schedule& schedule, time::DateRange dates, Wanted wanted) const;

  bool matches(Moment moment) const;

 private:
  bool may_match(Region region) const;
  bool may_spell(const Region& region) const;
  bool spells(const Moment& moment) const;

  const Plan& plan_;
  std::span<const Piece> pieces_;
  std::optional<Span> span_;
  std::string_view name_;
};

}  // namespace pwc::plan
