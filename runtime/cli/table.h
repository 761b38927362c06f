#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/store/record.h"

namespace pwc::run_cli {

// The columns of a table are as wide as their cells, and one that is empty throughout is left out.
// A row may be shorter than the others, and its last cell then runs on over theirs.
class Table {
 public:
  using Row = std::vector<std::string>;

  void add(Row row);

  // Each line begins with the margin.
  std::string line(std::size_t index, std::string_view margin = "") const;
  std::string text(std::string_view margin = "") const;

 private:
  std::vector<Row> rows_;
  std::vector<std::size_t> widths_;
};

// Durations line up on the right.
std::string duration_cell(std::optional<store::Duration> duration);

}  // namespace pwc::run_cli
