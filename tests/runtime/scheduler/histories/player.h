#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "runtime/scheduler/registrar.h"
#include "tests/runtime/scheduler/histories/process.h"
#include "tests/runtime/scheduler/world.h"

namespace pwc::scheduler::testing {

// Plays random histories of two projects on one real store. They make products of the same names.
class Player {
 public:
  Player() : store_(world_.open_store()) {}

  // Throws Violation, or whatever the real thing throws unexpectedly.
  void play(std::uint64_t seed);

  // What the last history did, a line for each event.
  const std::string& story() const { return story_; }

  // Of all histories.
  const std::map<std::string, std::int64_t>& counts() const { return scene_.counts; }

 private:
  // One project as its team has it.
  struct Team {
    char letter = 'a';
    std::string name;
    std::string path;

    // It is never removed. A plan that has nothing in common with the last may be another project.
    int lasting_table = 0;

    Sources sources;
    std::vector<Sources> earlier_sources;
    std::shared_ptr<const Build> build;
  };

  void begin(std::uint64_t seed);
  void act();
  void tell(const std::string& event, const std::string& details = "");
  int between(int least, int most);

  Model& model_of(const Team& team) { return scene_.models.at(team.letter - 'a'); }

  void add_job(Team& team);
  void edit(Team& team);
  const Build& build(Team& team);

  void tick(Team& team, bool trusts_clock = false);
  void enter(Team& team, bool runs_them);
  void repair(Team& team);
  void pause_or_resume(Team& team);
  void prune(Team& team);
  void tick_under_wrong_clock(Team& team);
  void tick_early_and_rewind(Team& team);

  Process& add_process();
  void advance(std::size_t index, bool ends_all);
  void kill(std::size_t index);
  void settle();
  void compare();

  World world_;
  WatchedStore store_;
  std::vector<std::unique_ptr<WatchedStore>> spare_stores_;

  Scene scene_;
  std::array<Team, 2> teams_;
  std::vector<std::unique_ptr<Process>> processes_;
  int serial_ = 0;

  // Only the histories of odd seeds have pools and pauses, which let fewer runs start.
  bool has_holds_ = false;

  std::string story_;
};

}  // namespace pwc::scheduler::testing
