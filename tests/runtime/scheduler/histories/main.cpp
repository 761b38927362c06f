// Plays random histories against the real scheduler and store, and holds them against a model.
//
//     play_histories FIRST_SEED COUNT

#include <exception>
#include <string>

#include <fmt/core.h>

#include "tests/runtime/scheduler/histories/player.h"

namespace {

// Gives how many went wrong. The first is told in full.
int play(std::uint64_t first_seed, std::uint64_t count) {
  constexpr int max_faults = 20;

  pwc::scheduler::testing::Player player;
  int faults = 0;

  for (std::uint64_t seed = first_seed; seed < first_seed + count && faults < max_faults; ++seed) {
    try {
      player.play(seed);
    } catch (const std::exception& error) {
      fmt::print("{}seed {}: {}\n", faults++ == 0 ? player.story() : "", seed, error.what());
    }
  }

  for (const auto& [event, times] : player.counts()) {
    fmt::print("{:>10} {}\n", times, event);
  }
  return faults;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc == 3) {
      return play(std::stoull(argv[1]), std::stoull(argv[2])) == 0 ? 0 : 1;
    }
    std::fputs("usage: play_histories FIRST_SEED COUNT\n", stderr);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
  }
  return 2;
}
