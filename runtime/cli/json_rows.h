// These make the rows of `--format jsonl`.

#pragma once

#include <optional>
#include <string>

#include "runtime/cli/output.h"
#include "runtime/scheduler/timing.h"
#include "runtime/support/json.h"

namespace pwc::run_cli {

using support::Json;

// Times are in UTC.
inline Json json_time(std::optional<store::Time> time) {
  return time ? Json(scheduler::format_time(*time, time::Zone())) : Json();
}

// The empty text is null.
inline Json json_text(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

inline void print_row(const Json& row) {
  print_data(support::to_json_text(row));
  print_raw("\n");
}

}  // namespace pwc::run_cli
