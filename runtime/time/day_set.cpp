#include "runtime/time/day_set.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace pwc::time {
namespace {

constexpr std::uint64_t all_days = ~std::uint64_t{0};

std::int64_t word_of(Day day) {
  return floor_divide(day, DaySet::days_per_word);
}

int bit_of(Day day) {
  return static_cast<int>(floor_modulo(day, DaySet::days_per_word));
}

std::uint64_t bits_from(Day day) {
  return all_days << bit_of(day);
}

std::uint64_t bits_up_to(Day day) {
  return all_days >> (DaySet::days_per_word - 1 - bit_of(day));
}

}  // namespace

DaySet::DaySet(DateRange range) {
  if (range.size() == 0) {
    return;
  }

  first_word_ = word_of(range.first);
  words_.assign(word_of(range.last) - first_word_ + 1, all_days);
  words_.front() &= bits_from(range.first);
  words_.back() &= bits_up_to(range.last);
}

DaySet::DaySet(std::int64_t first_word, std::vector<std::uint64_t> words)
    : first_word_(first_word), words_(std::move(words)) {
  trim();
}

void DaySet::insert(Day day) {
  const std::int64_t word = word_of(day);
  if (word < first_word_ || word >= end_word()) {
    cover(word, word + 1);
  }
  words_[word - first_word_] |= std::uint64_t{1} << bit_of(day);
}

bool DaySet::contains(Day day) const {
  return ((word_at(word_of(day)) >> bit_of(day)) & 1) != 0;
}

bool DaySet::includes(const DaySet& part) const {
  for (std::int64_t word = part.first_word_; word < part.end_word(); ++word) {
    if ((part.word_at(word) & ~word_at(word)) != 0) {
      return false;
    }
  }
  return true;
}

std::int64_t DaySet::size() const {
  std::int64_t count = 0;
  for (const std::uint64_t word : words_) {
    count += std::popcount(word);
  }
  return count;
}

DateRange DaySet::extent() const {
  if (empty()) {
    return {};
  }
  return {first_word_ * days_per_word + std::countr_zero(words_.front()),
          end_word() * days_per_word - 1 - std::countl_zero(words_.back())};
}

std::optional<Day> DaySet::at_or_after(Day day) const {
  for (std::int64_t word = std::max(word_of(day), first_word_); word < end_word(); ++word) {
    const std::uint64_t bits = word_at(word) & (word == word_of(day) ? bits_from(day) : all_days);
    if (bits != 0) {
      return word * days_per_word + std::countr_zero(bits);
    }
  }
  return std::nullopt;
}

std::optional<Day> DaySet::at_or_before(Day day) const {
  for (std::int64_t word = std::min(word_of(day), end_word() - 1); word >= first_word_; --word) {
    const std::uint64_t bits = word_at(word) & (word == word_of(day) ? bits_up_to(day) : all_days);
    if (bits != 0) {
      return (word + 1) * days_per_word - 1 - std::countl_zero(bits);
    }
  }
  return std::nullopt;
}

std::vector<Day> DaySet::days() const {
  std::vector<Day> members;
  for (std::int64_t word = first_word_; word < end_word(); ++word) {
    for (std::uint64_t bits = word_at(word); bits != 0; bits &= bits - 1) {
      members.push_back(word * days_per_word + std::countr_zero(bits));
    }
  }
  return members;
}

DaySet DaySet::shifted(std::int64_t days) const {
  const int bits = bit_of(days);
  std::vector<std::uint64_t> words(words_.size() + 1);

  for (std::size_t index = 0; index < words_.size(); ++index) {
    words[index] |= words_[index] << bits;
    words[index + 1] = bits == 0 ? 0 : words_[index] >> (days_per_word - bits);
  }
  return {first_word_ + word_of(days), std::move(words)};
}

DaySet& DaySet::operator|=(const DaySet& other) {
  if (other.empty()) {
    return *this;
  }

  cover(other.first_word_, other.end_word());
  for (std::int64_t word = other.first_word_; word < other.end_word(); ++word) {
    words_[word - first_word_] |= other.word_at(word);
  }
  return *this;
}

DaySet& DaySet::operator&=(const DaySet& other) {
  for (std::int64_t word = first_word_; word < end_word(); ++word) {
    words_[word - first_word_] &= other.word_at(word);
  }
  trim();
  return *this;
}

DaySet& DaySet::operator-=(const DaySet& other) {
  const std::int64_t end = std::min(end_word(), other.end_word());
  for (std::int64_t word = std::max(first_word_, other.first_word_); word < end; ++word) {
    words_[word - first_word_] &= ~other.word_at(word);
  }
  trim();
  return *this;
}

std::int64_t DaySet::end_word() const {
  return first_word_ + static_cast<std::int64_t>(words_.size());
}

std::uint64_t DaySet::word_at(std::int64_t word) const {
  return word >= first_word_ && word < end_word() ? words_[word - first_word_] : 0;
}

void DaySet::cover(std::int64_t first_word, std::int64_t end_word) {
  if (empty()) {
    first_word_ = first_word;
  }
  if (first_word < first_word_) {
    words_.insert(words_.begin(), first_word_ - first_word, 0);
    first_word_ = first_word;
  }
  words_.resize(std::max<std::size_t>(words_.size(), end_word - first_word_));
}

void DaySet::trim() {
  while (!words_.empty() && words_.back() == 0) {
    words_.pop_back();
  }

  const auto first_used =
      std::ranges::find_if(words_, [](std::uint64_t word) { return word != 0; });
  first_word_ = empty() ? 0 : first_word_ + (first_used - words_.begin());
  words_.erase(words_.begin(), first_used);
}

}  // namespace pwc::time
