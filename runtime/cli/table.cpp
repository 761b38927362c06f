#include "runtime/cli/table.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "runtime/cli/output.h"
#include "runtime/report/wording.h"
#include "runtime/support/utf8.h"

namespace pwc::run_cli {

void Table::add(Row row) {
  widths_.resize(std::max(widths_.size(), row.size()));

  for (std::size_t column = 0; column + 1 < row.size(); ++column) {
    widths_[column] = std::max(widths_[column], support::count_characters(row[column]));
  }
  rows_.push_back(std::move(row));
}

std::string Table::line(std::size_t index, std::string_view margin) const {
  const Row& row = rows_[index];
  std::string text(margin);

  for (std::size_t column = 0; column + 1 < row.size(); ++column) {
    if (widths_[column] > 0) {
      text += row[column];
      text.append(widths_[column] - support::count_characters(row[column]) + 2, ' ');
    }
  }
  return table_line(text + row.back());
}

std::string Table::text(std::string_view margin) const {
  std::string lines;
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    lines += line(index, margin);
  }
  return lines;
}

std::string duration_cell(std::optional<store::Duration> duration) {
  return fmt::format("{:>6}", duration ? report::format_duration(*duration) : "");
}

}  // namespace pwc::run_cli
