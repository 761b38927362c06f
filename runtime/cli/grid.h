#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "runtime/store/record.h"

namespace pwc::run_cli {

// Jobs by dates. Where a job has several runs on a date, the cell shows the most worrying.
class Grid {
 public:
  // Takes records by date.
  void add(const store::Record& record);

  std::string draw() const;

 private:
  std::string draw_header(std::size_t margin) const;

  // Only those that have a run, so a long gap takes no room.
  std::vector<time::Day> dates_;

  // For each job, a cell for each date so far.
  std::map<std::string, std::string> rows_;
};

}  // namespace pwc::run_cli
