// A line is a value of a job template, in a form that can be compared with one from another plan.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/plan/expression.h"

namespace pwc::diff {

struct WallTimeOf {
  plan::NumberId number{};
};

struct Line {
  using Part = std::variant<std::string, plan::TextId, plan::NumberId, WallTimeOf>;

  std::vector<Part> parts;

  // With a span, there is one line for each item.
  std::optional<plan::Span> span;

  // With these, the item is the last of them at or before the run's time.
  std::optional<plan::RecurrenceId> instances;
};

class LineReader {
 public:
  explicit LineReader(const plan::Expressions& expressions);

  // Lines that are built alike have equal fingerprints, whichever plans they are in.
  std::size_t fingerprint(const Line& line) const;

  bool is_constant(const Line& line) const;

  // The line is shown as a function of the date. That may leave out what a table or a dataset's
  // arithmetic does.
  std::string describe(const Line& line) const;

  std::vector<std::string> render(const Line& line, plan::Moment moment) const;

 private:
  std::size_t fingerprint(const plan::Node& node) const;
  std::size_t fingerprint(const plan::Piece& piece) const;
  std::size_t fingerprint(plan::OptionsId options) const;
  std::size_t fingerprint(const plan::Span& span) const;
  std::size_t fingerprint(plan::StringId string) const;

  std::string render(const Line::Part& part, const plan::Moment& moment) const;

  const plan::Expressions& expressions_;
  support::Store<plan::NumberId, std::size_t> numbers_;
  support::Store<plan::TextId, std::size_t> texts_;
};

}  // namespace pwc::diff
