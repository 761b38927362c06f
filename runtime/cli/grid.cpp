#include "runtime/cli/grid.h"

#include <algorithm>
#include <array>
#include <string_view>

#include <fmt/format.h>

namespace pwc::run_cli {
namespace {

struct Symbol {
  store::State state;
  char letter;
};

// The least worrying first.
constexpr std::array<Symbol, 8> symbols{{{store::State::Skipped, '-'},
                                         {store::State::Succeeded, '+'},
                                         {store::State::Discarded, 'D'},
                                         {store::State::Suspended, 'S'},
                                         {store::State::Waiting, 'w'},
                                         {store::State::Running, 'R'},
                                         {store::State::TimedOut, 'T'},
                                         {store::State::Failed, 'F'}}};

constexpr char no_run = '.';
constexpr std::size_t cell_width = 3;

std::ptrdiff_t worry_of(char letter) {
  return letter == no_run ? -1
                          : std::ranges::find(symbols, letter, &Symbol::letter) - symbols.begin();
}

}  // namespace

void Grid::add(const store::Record& record) {
  if (dates_.empty() || dates_.back() != record.date) {
    dates_.push_back(record.date);
  }

  std::string& cells = rows_[record.job];
  cells.resize(dates_.size(), no_run);

  const char letter = std::ranges::find(symbols, record.progress.state, &Symbol::state)->letter;
  cells.back() = std::ranges::max(cells.back(), letter, {}, worry_of);
}

std::string Grid::draw_header(std::size_t margin) const {
  std::string months;
  std::string days(margin, ' ');
  std::string last_month;

  for (const time::Day date : dates_) {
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

std::string Grid::draw() const {
  std::size_t margin = 0;
  for (const auto& [job, cells] : rows_) {
    margin = std::max(margin, job.size());
  }

  std::string text = draw_header(margin);
  for (const auto& [job, cells] : rows_) {
    text += fmt::format("{:<{}}", job, margin);
    for (std::size_t column = 0; column < dates_.size(); ++column) {
      text.append(cell_width - 1, ' ');
      text += column < cells.size() ? cells[column] : no_run;
    }
    text += '\n';
  }

  text += '\n';
  for (const Symbol& symbol : symbols) {
    const auto has_letter = [&](const auto& row) {
      return row.second.find(symbol.letter) != std::string::npos;
    };
    if (std::ranges::any_of(rows_, has_letter)) {
      text += fmt::format("{} {}   ", symbol.letter, store::name_of(symbol.state));
    }
  }
  return text + no_run + " no run\n";
}

}  // namespace pwc::run_cli
