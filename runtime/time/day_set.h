#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/time/civil.h"

namespace pwc::time {

// The set has one bit for each day. Equal sets have equal words.
class DaySet {
 public:
  static constexpr std::int64_t days_per_word = 64;

  DaySet() = default;
  explicit DaySet(DateRange range);

  // Bit 0 of the first word stands for the day `first_word * days_per_word`.
  DaySet(std::int64_t first_word, std::vector<std::uint64_t> words);

  template <class Predicate>
  static DaySet where(DateRange range, Predicate holds) {
    DaySet days;
    for (Day day = range.first; day <= range.last; ++day) {
      if (holds(day)) {
        days.insert(day);
      }
    }
    return days;
  }

  // Days are quickest to insert in ascending order.
  void insert(Day day);

  bool contains(Day day) const;
  bool includes(const DaySet& part) const;

  bool empty() const { return words_.empty(); }

  std::int64_t size() const;

  // The extent runs from the first member to the last.
  DateRange extent() const;

  std::optional<Day> at_or_after(Day day) const;
  std::optional<Day> at_or_before(Day day) const;

  // The days are in ascending order.
  std::vector<Day> days() const;

  // Each member moves so many days later.
  DaySet shifted(std::int64_t days) const;

  DaySet& operator|=(const DaySet& other);
  DaySet& operator&=(const DaySet& other);
  DaySet& operator-=(const DaySet& other);

  std::int64_t first_word() const { return first_word_; }

  std::span<const std::uint64_t> words() const { return words_; }

  bool operator==(const DaySet&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const DaySet& set) {
    return Hash::combine(std::move(hash), set.first_word_, set.words_);
  }

 private:
  std::int64_t end_word() const;
  std::uint64_t word_at(std::int64_t word) const;
  void cover(std::int64_t first_word, std::int64_t end_word);
  void trim();

  std::int64_t first_word_ = 0;
  std::vector<std::uint64_t> words_;
};

}  // namespace pwc::time
