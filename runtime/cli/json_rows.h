// These make the rows of `--format jsonl`.

#pragma once

#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include "runtime/cli/output.h"
#include "runtime/scheduler/timing.h"

namespace pwc::run_cli {

using Json = nlohmann::ordered_json;

// Times are in UTC.
inline Json json_time(std::optional<store::Time> time) {
  return time ? Json(scheduler::format_time(*time, time::Zone())) : Json();
}

// The empty text is null.
inline Json json_text(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

// Bytes that are not UTF-8 become U+FFFD.
inline void print_row(const Json& row) {
  print_data(row.dump(-1, ' ', false, Json::error_handler_t::replace));
  print_raw("\n");
}

}  // namespace pwc::run_cli
