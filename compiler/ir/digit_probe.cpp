#include "compiler/ir/digit_probe.h"

#include <algorithm>
#include <cctype>

#include "compiler/ir/digits.h"

namespace pwc::ir {
namespace {

// Each digit of each hole has a label. The first two rounds write '1' and then '2' for every such
// digit, which tells them from literal text. Each later round writes one place of their labels.
constexpr std::size_t marking_rounds = 2;

char probe_digit(std::size_t label, std::size_t round) {
  const std::size_t digit =
      round < marking_rounds ? round + 1 : label / power_of_ten(round - marking_rounds) % 10;
  return static_cast<char>('0' + digit);
}

// A position of the results has a label only if a hole's digit stands there.
std::optional<std::size_t> label_at(const std::vector<std::string>& results, std::size_t position) {
  if (position >= results[0].size() || results[0][position] != '1' || results[1][position] != '2') {
    return std::nullopt;
  }

  std::size_t label = 0;
  for (std::size_t round = marking_rounds; round < results.size(); ++round) {
    const char digit = results[round][position];
    if (std::isdigit(static_cast<unsigned char>(digit)) == 0) {
      return std::nullopt;
    }
    label += (digit - '0') * power_of_ten(round - marking_rounds);
  }
  return label;
}

}  // namespace

void DigitProbe::add(const plan::Digits& hole, int length) {
  if (std::ranges::find(sources_, hole, &Source::hole) == sources_.end()) {
    sources_.push_back({hole, length, label_count_});
    label_count_ += length;
  }
}

std::size_t DigitProbe::rounds() const {
  return marking_rounds + std::to_string(std::max<std::size_t>(label_count_, 1) - 1).size();
}

std::string DigitProbe::input(const Text& text, std::size_t round) const {
  std::string out;

  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    out += text.literal_before(index);

    const auto& hole = std::get<plan::Digits>(text.holes()[index].piece);
    const Source& source = *std::ranges::find(sources_, hole, &Source::hole);
    for (int place = 0; place < source.length; ++place) {
      out += probe_digit(source.first_label + place, round);
    }
  }

  out += text.literal_before(text.holes().size());
  return out;
}

std::optional<Text> DigitProbe::output(const std::vector<std::string>& results) const {
  const std::string& first = results.front();
  if (std::ranges::any_of(results,
                          [&](const auto& other) { return other.size() != first.size(); })) {
    return std::nullopt;
  }

  Text text;
  for (std::size_t position = 0; position < first.size();) {
    const auto agrees = [&](const std::string& other) {
      return other[position] == first[position];
    };
    if (std::ranges::all_of(results, agrees)) {
      text.append_literal(std::string_view(first).substr(position++, 1));
      continue;
    }

    const std::optional<std::size_t> label = label_at(results, position);
    if (!label || *label >= label_count_) {
      return std::nullopt;
    }

    // Digits that were neighbours and still are make one hole.
    const Source& source = source_of(*label);
    const int place = static_cast<int>(*label - source.first_label);
    int count = 1;
    while (place + count < source.length && label_at(results, position + count) == *label + count) {
      ++count;
    }

    text.append(slice(source, place, count));
    position += count;
  }
  return text;
}

const DigitProbe::Source& DigitProbe::source_of(std::size_t label) const {
  return *(std::ranges::upper_bound(sources_, label, {}, &Source::first_label) - 1);
}

Text DigitProbe::slice(const Source& source, int first, int count) const {
  const Number number = algebra_.load(source.hole.number);
  if (count == source.length) {
    return texts_.digits(number, source.hole.width, source.hole.pad);
  }

  return texts_.digits(some_digits(algebra_, number, source.length, first, count), count);
}

}  // namespace pwc::ir
