// A PBC file's `#interval` line and the folder that it is in say when it runs.

#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/source/files.h"
#include "runtime/time/day_set.h"

namespace pwc::frontend::pbc {

// A day has runs when it passes every test.
struct DayRule {
  std::uint64_t months = ~std::uint64_t{0};
  std::uint64_t days_of_month = ~std::uint64_t{0};

  // Bit 0 is Sunday.
  std::uint64_t weekdays = ~std::uint64_t{0};

  bool is_month_end_only = false;

  time::DaySet days_in(time::DateRange dates) const;

  auto operator<=>(const DayRule&) const = default;
};

struct Calendar {
  DayRule days;

  // The times are in seconds after midnight, and ascend.
  std::vector<std::int32_t> times{0};

  // The place is that of the `#interval` line, if there is one.
  source::Location place;
};

// The result is empty when the line has an error.
std::optional<Calendar> read_interval(const source::Files& files, source::FileId file,
                                      diagnostics::Diagnostics& out);

// A `monthly/` or `weekly/N/` in the file's path narrows the days. Findings go to `place`.
void apply_folders(const std::filesystem::path& path, source::Location place, DayRule& days,
                   diagnostics::Diagnostics& out);

}  // namespace pwc::frontend::pbc
