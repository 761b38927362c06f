#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "runtime/scheduler/services.h"
#include "runtime/store/store.h"

namespace pwc::process {

// This copies the ends of the logs of a runtime's attempts to the store. It reads them back from
// the files, so a tail holds no secret that its file does not.
class TailKeeper {
 public:
  explicit TailKeeper(store::Store& store) : store_(store) {}

  void watch(const store::Record& attempt, const std::filesystem::path& log);

  // This is called often, outside any transaction. Every few seconds it saves what the logs have
  // gained. It neither waits for another writer nor throws.
  void save_gains();

  // The outcome gets the final tails, which are saved with it. A short attempt is written only
  // then. The attempt may be one that a runtime which died was watching.
  void finish(store::RowId row, const std::filesystem::path& log, scheduler::Outcome& outcome);

 private:
  struct Watch {
    store::Record attempt;
    std::filesystem::path log;
    store::Duration since;

    // The store has each log, by its name, up to this offset.
    std::map<std::string, std::int64_t> saved;
    bool may_have_pieces = false;
  };

  struct Gain {
    Watch* watch;
    std::vector<store::LogPiece> pieces;
  };

  std::vector<Gain> read_gains(store::Duration now);
  bool try_to_write(const std::vector<Gain>& gains);

  store::Store& store_;
  std::map<store::RowId, Watch> watches_;
  store::Duration next_save_{};
};

}  // namespace pwc::process
