#include "runtime/plan/search/name_search.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "runtime/plan/evaluate.h"

namespace pwc::plan {
namespace {

// The pieces read so far may end at any of these offsets into a name.
using NameOffsets = std::vector<std::size_t>;

// The reader takes a name as the pieces might print it anywhere in a region. It may allow too much,
// but never too little.
class NameReader {
 public:
  NameReader(const Expressions& expressions, std::string_view name, const Region& region)
      : expressions_(expressions), name_(name), region_(region) {}

  NameOffsets read(std::span<const Piece> pieces, NameOffsets offsets) const {
    for (const Piece& piece : pieces) {
      if (offsets.empty()) {
        break;
      }

      offsets = std::visit([&](const auto& kind) { return read_piece(kind, offsets); }, piece);
      std::ranges::sort(offsets);
      offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
    }
    return offsets;
  }

 private:
  static constexpr std::size_t max_digits = 20;
  static constexpr std::int64_t max_options_tried = 64;

  NameOffsets read_piece(const Literal& literal, const NameOffsets& starts) const {
    const std::string& text = expressions_.strings[literal.string];

    NameOffsets ends;
    for (const std::size_t start : starts) {
      if (name_.substr(start).starts_with(text)) {
        ends.push_back(start + text.size());
      }
    }
    return ends;
  }

  NameOffsets read_piece(const Digits& digits, const NameOffsets& starts) const {
    const Bounds bounds = bounds_over(expressions_, digits.number, region_);
    const std::size_t shortest = std::max<std::size_t>(digits.width, 1);

    NameOffsets ends;
    for (const std::size_t start : starts) {
      const std::size_t longest = std::min(std::max(shortest, max_digits), name_.size() - start);

      for (std::size_t length = shortest; length <= longest; ++length) {
        const std::optional<std::int64_t> value = printed_as(digits, name_.substr(start, length));
        if (value && bounds.contains(*value)) {
          ends.push_back(start + length);
        } else if (!value && length > 1) {
          break;
        }
      }
    }
    return ends;
  }

  NameOffsets read_piece(const Choice& choice, const NameOffsets& starts) const {
    const std::span<const TextId> options = expressions_.options[choice.options];
    const Bounds index = bounds_over(expressions_, choice.index, region_);
    const auto first = std::clamp<std::int64_t>(index.low, 0, std::ssize(options) - 1);
    const auto last = std::clamp<std::int64_t>(index.high, 0, std::ssize(options) - 1);

    if (last - first > max_options_tried) {
      return read_anything(starts);
    }

    NameOffsets ends;
    for (std::int64_t option = first; option <= last; ++option) {
      const NameOffsets more = read(expressions_.texts[options[option]], starts);
      ends.insert(ends.end(), more.begin(), more.end());
    }
    return ends;
  }

  // A join is empty, or starts with its first item.
  NameOffsets read_piece(const Joined& joined, const NameOffsets& starts) const {
    Region at_first = region_;
    at_first.item = bounds_over(expressions_, joined.span.first, region_);

    const NameReader item_reader(expressions_, name_, at_first);
    NameOffsets ends = read_anything(item_reader.read(expressions_.texts[joined.item], starts));
    ends.insert(ends.end(), starts.begin(), starts.end());
    return ends;
  }

  NameOffsets read_piece(const Call& /*call*/, const NameOffsets& starts) const {
    return read_anything(starts);
  }

  NameOffsets read_anything(const NameOffsets& starts) const {
    NameOffsets ends;
    if (!starts.empty()) {
      for (std::size_t end = starts.front(); end <= name_.size(); ++end) {
        ends.push_back(end);
      }
    }
    return ends;
  }

  // There is a result only if `digits` prints that number as exactly this text.
  static std::optional<std::int64_t> printed_as(const Digits& digits, std::string_view text) {
    const std::size_t padding = std::min(text.find_first_not_of(' '), text.size());
    std::int64_t value = 0;
    std::from_chars(text.data() + padding, text.data() + text.size(), value);

    std::string printed;
    append_digits(printed, value, digits.width, digits.pad);
    return printed == text ? std::optional(value) : std::nullopt;
  }

  const Expressions& expressions_;
  std::string_view name_;
  Region region_;
};

// The region holds every run of the schedule on these dates.
Region region_of(const Schedule& schedule, time::DateRange dates, const time::Zone& zone) {
  Region region{.day = {dates.first, dates.last}};

  if (const auto* daily = std::get_if<Daily>(&schedule)) {
    region.time = {zone.to_instant(dates.first * time::seconds_per_day + daily->time_of_day),
                   zone.to_instant(dates.last * time::seconds_per_day + daily->time_of_day)};
    return region;
  }

  region.time = {zone.to_instant(dates.first * time::seconds_per_day),
                 zone.to_instant((dates.last + 1) * time::seconds_per_day)};
  if (const auto* periodic = std::get_if<Periodic>(&schedule)) {
    region.number = {periodic->recurrence.index_at(region.time.low) + 1,
                     periodic->recurrence.index_at(region.time.high) + 1};
  }
  return region;
}

// Bounds cannot rule out a name without a year, such as `/data/03/07`, and a coordinator may run
// until the year 3000. But such names come round, so a long stretch without one settles it.
class SearchCutoff {
 public:
  void note_day(std::int64_t runs, bool has_match) {
    days_ = has_match ? 0 : days_ + 1;
    runs_ = has_match ? 0 : runs_ + std::max<std::int64_t>(runs, 1);
  }

  bool is_final() const { return days_ >= least_days && runs_ >= least_runs; }

 private:
  // These are enough for both changes of the clocks, and for a frequency that drifts through the
  // day.
  static constexpr std::int64_t least_days = 400;
  static constexpr std::int64_t least_runs = 40'000;

  std::int64_t days_ = 0;
  std::int64_t runs_ = 0;
};

}  // namespace

std::vector<Moment> NameSearch::find(const Schedule& schedule, time::DateRange dates,
                                     Wanted wanted) const {
  const time::DateRange whole = extent(schedule, plan_.zone);
  std::vector<time::DateRange> pending{
      {std::max(dates.first, whole.first), std::min(dates.last, whole.last)}};
  std::vector<Moment> found;
  SearchCutoff cutoff;

  while (!pending.empty() && !cutoff.is_final() && (found.empty() || wanted == Wanted::All)) {
    const time::DateRange part = pending.back();
    pending.pop_back();

    if (part.size() == 0 || !may_match(region_of(schedule, part, plan_.zone))) {
      continue;
    }

    if (part.size() == 1) {
      const std::vector<Moment> runs = runs_on(schedule, part, plan_.zone);
      const std::size_t found_before = found.size();
      std::ranges::copy_if(runs, std::back_inserter(found),
                           [&](const Moment& moment) { return matches(moment); });

      // A PBC job's names follow no rhythm, and the project's range bounds its dates.
      if (!std::holds_alternative<Daily>(schedule)) {
        cutoff.note_day(std::ssize(runs), found.size() > found_before);
      }
      continue;
    }

    const time::DateRange earlier{part.first, part.first + part.size() / 2 - 1};
    const time::DateRange later{earlier.last + 1, part.last};
    pending.push_back(wanted == Wanted::LastDay ? earlier : later);
    pending.push_back(wanted == Wanted::LastDay ? later : earlier);
  }
  return found;
}

bool NameSearch::matches(Moment moment) const {
  if (!span_) {
    return spells(moment);
  }

  const Items items = evaluate(plan_.expressions, *span_, moment);
  Region region = Region::at(moment);
  std::vector<Bounds> pending{{0, items.count - 1}};

  while (items.count > 0 && !pending.empty()) {
    const auto [first, last] = pending.back();
    pending.pop_back();

    moment.item = items[first];
    if (spells(moment)) {
      return true;
    }

    region.item = {std::min(items[first], items[last]), std::max(items[first], items[last])};
    if (first < last && may_spell(region)) {
      const std::int64_t middle = first + (last - first) / 2;
      pending.push_back({middle + 1, last});
      pending.push_back({first, middle});
    }
  }
  return false;
}

bool NameSearch::may_match(Region region) const {
  if (span_) {
    region.item = item_bounds(plan_.expressions, *span_, region);
  }
  return region.item.low <= region.item.high && may_spell(region);
}

bool NameSearch::may_spell(const Region& region) const {
  const NameOffsets ends = NameReader(plan_.expressions, name_, region).read(pieces_, {0});
  return !ends.empty() && ends.back() == name_.size();
}

bool NameSearch::spells(const Moment& moment) const {
  std::string spelt;
  for (const Piece& piece : pieces_) {
    append_piece(spelt, plan_.expressions, piece, moment);
  }
  return spelt == name_;
}

}  // namespace pwc::plan
