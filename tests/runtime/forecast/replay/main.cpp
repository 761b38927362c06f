// replay_month SEED...
//
// This replays a month of each seed's estate, and prints the tables of docs/performance.md.

#include <algorithm>
#include <cstdio>
#include <exception>
#include <string>

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include "tests/runtime/forecast/replay/replay.h"

namespace pwc::forecast::testing {
namespace {

using store::Duration;
using Durations = std::vector<Duration>;

std::string in_minutes(const Durations& values, int percent) {
  if (values.empty()) {
    return "-";
  }
  return fmt::format("{} min",
                     std::chrono::round<std::chrono::minutes>(percentile(values, percent)).count());
}

void append(Durations& all, const Durations& more) {
  all.insert(all.end(), more.begin(), more.end());
}

void print_warnings(const std::string& seed, const Score& score) {
  const auto early = std::ranges::count_if(
      score.lead_times, [](Duration lead) { return lead >= std::chrono::minutes(30); });

  fmt::print("| {} | {} | {} | {} | {} | {} | {} | {} | {} |\n", seed, score.deadlines,
             score.lead_times.size() + score.silent_misses.size(), score.lead_times.size(), early,
             in_minutes(score.lead_times, 50), in_minutes(score.lead_times, 10),
             score.silent_misses.size(), score.false_warnings.size());
  std::fflush(stdout);
}

void print_errors(const Score& score) {
  fmt::print(
      "\n| the run finished | forecasts | median error | 90th percentile | median, with its sign "
      "|\n"
      "| --- | --- | --- | --- | --- |\n");

  for (std::size_t index = 0; index < score.errors.size(); ++index) {
    const Durations& errors = score.errors.at(index);
    fmt::print("| {} to {} hours later | {} | {} | {} | {} |\n",
               index == 0 ? 0 : Score::hours_ahead.at(index - 1), Score::hours_ahead.at(index),
               errors.size(), in_minutes(magnitudes(errors), 50),
               in_minutes(magnitudes(errors), 90), in_minutes(errors, 50));
  }
}

void replay_all(const std::vector<std::uint64_t>& seeds) {
  fmt::print(
      "| seed | deadlines | missed | with a warning | 30 minutes ahead or more | median lead "
      "| 10th percentile | with no warning | false warnings |\n"
      "| --- | --- | --- | --- | --- | --- | --- | --- | --- |\n");

  Score all;
  for (const std::uint64_t seed : seeds) {
    const Score score = replay({.estate = {.seed = seed}});
    print_warnings(std::to_string(seed), score);

    all.deadlines += score.deadlines;
    append(all.lead_times, score.lead_times);
    append(all.silent_misses, score.silent_misses);
    append(all.false_warnings, score.false_warnings);
    for (std::size_t index = 0; index < all.errors.size(); ++index) {
      append(all.errors.at(index), score.errors.at(index));
    }
  }

  print_warnings("all", all);
  print_errors(all);
  if (!all.silent_misses.empty()) {
    fmt::print("\nA miss with no warning was late by {} at most.\n",
               in_minutes(all.silent_misses, 100));
  }
  fmt::print("\nA run with a false warning had {} to spare at the median.\n",
             in_minutes(all.false_warnings, 50));
}

}  // namespace
}  // namespace pwc::forecast::testing

int main(int argc, char** argv) {
  std::vector<std::uint64_t> seeds(static_cast<std::size_t>(argc - 1));

  bool is_understood = !seeds.empty();
  for (std::size_t index = 0; index < seeds.size(); ++index) {
    is_understood = is_understood && absl::SimpleAtoi(argv[index + 1], &seeds[index]);
  }
  if (!is_understood) {
    std::fputs("usage: replay_month SEED...\n", stderr);
    return 2;
  }

  try {
    pwc::forecast::testing::replay_all(seeds);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "replay_month: %s\n", error.what());
    return 1;
  }
}
