#include "runtime/cli/grid.h"

#include <algorithm>
#include <string_view>

#include <fmt/core.h>

#include "runtime/cli/output.h"

namespace pwc::run_cli {
namespace {

constexpr std::size_t cell_width = 3;

char letter_of(operations::Grid::Cell cell) {
  // They are in the order of store::State.
  constexpr std::array<char, store::state_names.size()> letters{'w', 'R', '+', 'F',
                                                                'S', 'T', '-', 'D'};
  return cell ? letters[static_cast<std::size_t>(*cell)] : '.';
}

std::string header_of(const operations::Grid& grid, std::size_t margin) {
  std::string months;
  std::string days(margin, ' ');
  std::string last_month;

  for (const time::Day date : grid.dates) {
    const std::string text = time::format_date(date);
    const std::string month = text.substr(0, text.rfind('-'));

    // A month's name takes the room of three days, and waits for a column that is free.
    if (month != last_month && months.size() <= days.size()) {
      months.resize(days.size() + 1, ' ');
      months += month;
      last_month = month;
    }
    days += fmt::format("{:>{}}", text.substr(month.size() + 1), cell_width);
  }
  return months + "\n" + days + "\n";
}

std::string legend_of(const operations::Grid& grid) {
  std::string text;

  for (const store::State state : operations::states_by_worry) {
    const auto has_state = [&](const auto& row) {
      return std::ranges::count(row.second, operations::Grid::Cell(state)) > 0;
    };
    if (std::ranges::any_of(grid.rows, has_state)) {
      text += fmt::format("{} {}   ", letter_of(state), store::name_of(state));
    }
  }
  return text + letter_of(std::nullopt) + " no run\n";
}

}  // namespace

void print_grid(const operations::Grid& grid) {
  std::size_t margin = 0;
  for (const auto& [job, cells] : grid.rows) {
    margin = std::max(margin, job.size());
  }

  print_data(header_of(grid, margin));
  for (const auto& [job, cells] : grid.rows) {
    std::string line = fmt::format("{:<{}}", job, margin);
    for (const operations::Grid::Cell cell : cells) {
      line.append(cell_width - 1, ' ');
      line += letter_of(cell);
    }
    print_data(line + "\n");
  }
  print_data("\n" + legend_of(grid));
}

}  // namespace pwc::run_cli
