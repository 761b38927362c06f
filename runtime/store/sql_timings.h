#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "runtime/store/timings.h"

namespace pwc::store {

inline constexpr std::string_view timing_tables = R"(
CREATE TABLE IF NOT EXISTS pwc_timings (
  job {name} NOT NULL PRIMARY KEY,
  durations {text} NOT NULL,
  arrivals {text} NOT NULL
) {keyed})";

template <class Database>
class SqlTimings final : public Timings {
 public:
  explicit SqlTimings(Database& database) : database_(database) {}

  void add_duration(std::string_view job, Duration duration) override {
    add(job, &JobTimings::durations, duration);
  }

  void add_arrival(std::string_view job, Duration delay) override {
    add(job, &JobTimings::arrivals, delay);
  }

  std::vector<JobTimings> all() override {
    std::vector<JobTimings> timings;
    for (auto rows = database_.query("SELECT job, durations, arrivals FROM pwc_timings");
         rows.next();) {
      timings.push_back({rows.bytes(0), parse(rows.bytes(1)), parse(rows.bytes(2))});
    }
    return timings;
  }

 private:
  JobTimings find(std::string_view job) {
    auto rows = database_.query("SELECT durations, arrivals FROM pwc_timings WHERE job = ?", job);
    return rows.next() ? JobTimings{{}, parse(rows.bytes(0)), parse(rows.bytes(1))} : JobTimings();
  }

  void add(std::string_view job, std::vector<Duration> JobTimings::*list, Duration value) {
    JobTimings timings = find(job);
    std::vector<Duration>& values = timings.*list;

    values.push_back(value);
    if (values.size() > JobTimings::max_kept) {
      values.erase(values.begin());
    }
    database_.run("REPLACE INTO pwc_timings VALUES (?, ?, ?)", job, format(timings.durations),
                  format(timings.arrivals));
  }

  static std::string format(const std::vector<Duration>& values) {
    return absl::StrJoin(values, " ", [](std::string* text, Duration value) {
      *text += std::to_string(value.count());
    });
  }

  std::vector<Duration> parse(const std::string& text) const {
    std::vector<Duration> values;
    values.reserve(text.empty() ? 0 : JobTimings::max_kept);

    for (const absl::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
      std::int64_t milliseconds = 0;
      if (!absl::SimpleAtoi(word, &milliseconds)) {
        database_.fail("the store is damaged: a timing is no number");
      }
      values.emplace_back(milliseconds);
    }
    return values;
  }

  Database& database_;
};

}  // namespace pwc::store
