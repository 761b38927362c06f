#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/algebra.h"
#include "compiler/ir/texts.h"

namespace pwc::ir {

// A probe carries texts through a string operation that cannot tell one digit from another, such as
// `strip`, a slice, or replacing "-". Such an operation moves the digits of a date to the same
// places on every run. So it is run a few times, on strings whose digits spell out where they came
// from, and the places are read off its results.
class DigitProbe {
 public:
  DigitProbe(Algebra& algebra, Texts& texts) : algebra_(algebra), texts_(texts) {}

  // Each hole of an input is added here. It must print as exactly `length` digits on every run.
  void add(const plan::Digits& hole, int length);

  // The operation has to be run once for each round.
  std::size_t rounds() const;

  // The operation gets this string in place of `text`, whose holes must all have been added.
  std::string input(const Text& text, std::size_t round) const;

  // Given one result of the operation from each round, the probe finds the text behind it. There is
  // none when the results show that the operation did tell digits apart.
  std::optional<Text> output(const std::vector<std::string>& results) const;

 private:
  struct Source {
    plan::Digits hole;
    int length = 0;
    std::size_t first_label = 0;
  };

  const Source& source_of(std::size_t label) const;
  Text slice(const Source& source, int first, int count) const;

  Algebra& algebra_;
  Texts& texts_;
  std::vector<Source> sources_;
  std::size_t label_count_ = 0;
};

}  // namespace pwc::ir
