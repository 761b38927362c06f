#include "runtime/operations/log_follower.h"

#include <algorithm>
#include <array>

#include <fcntl.h>
#include <unistd.h>

#include "runtime/operations/error.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/similar_names.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

// A run that is not registered is sought on the date in its id, or else just after the last date.
std::optional<store::RunKey> planned_key(store::Store& store, const RunName& name) {
  const time::Day first = date_in(name.id).value_or(store.last_date().value_or(0));
  scheduler::PlanCatalog catalog(store);

  for (time::Day date = first; date <= first + 2; ++date) {
    for (const plan::Run& run : catalog.runs_on(date)) {
      if (name.dates.contains(date) && catalog.id(run) == name.id) {
        return catalog.key(run);
      }
    }
  }
  return std::nullopt;
}

store::RunKey key_to_follow(store::Store& store, const RunName& name) {
  if (const std::optional<store::Record> run = look_up_run(store, name)) {
    return run->key;
  }

  const std::optional<store::RunKey> key = planned_key(store, name);
  return key ? *key : find_run(store, name).key;
}

}  // namespace

// A store that is opened for reading may go on showing what it held then. A server's is kept for a
// while all the same, since a connection is dear.
std::shared_ptr<store::Store> LogFollower::open_store() {
  constexpr store::Duration connection_life = std::chrono::seconds(30);

  if (!context_.store.server) {
    return open_existing_store(context_, store::Purpose::Read);
  }
  if (!server_store_ || store::uptime() > connected_ + connection_life) {
    server_store_ = open_existing_store(context_, store::Purpose::Read);
    connected_ = store::uptime();
  }
  return server_store_;
}

// The transaction ends before any output is handed over, since its reader may be slow.
LogFollower::Sight LogFollower::read_store() {
  const std::shared_ptr<store::Store> store = open_store();
  const store::Transaction reading(*store, store::Store::Access::Read);

  if (!key_) {
    key_ = key_to_follow(*store, request_.run);
  }
  Sight sight{store->find(*key_)};
  if (!sight.run) {
    return sight;
  }

  const store::Progress& progress = sight.run->progress;
  const bool is_held =
      progress.state == store::State::Waiting ||
      (progress.state == store::State::Running && !store->is_alive(progress.owner));
  if (is_held && told_wait_ != progress.attempt) {
    sight.new_wait = StatusReader(*store, store::wall_time()).status_of(*sight.run);
  }

  const process::JobFiles files(context_.store);
  const int last = std::min(progress.attempt, request_.attempt.value_or(progress.attempt));
  for (int attempt = attempt_; attempt <= last; ++attempt) {
    sight.logs.push_back(find_attempt_log(*store, *sight.run, attempt, request_.step, files));
  }
  return sight;
}

// The record is read before the files, so an attempt that is over has all of its output in them.
std::optional<store::Record> LogFollower::look() {
  constexpr int before_registration = -1;

  // A store that is out of reach for a while does not end the jobs, and so neither the following.
  Sight sight;
  try {
    sight = read_store();
  } catch (const store::StoreUnavailable&) {
    if (!key_) {
      throw;
    }
    return std::nullopt;
  }

  if (!sight.run) {
    if (was_registered_) {
      throw Error(Error::Kind::RunHasChanged, request_.run.id + " has been deleted",
                  request_.run.id);
    }
    if (std::exchange(told_wait_, before_registration) != before_registration) {
      listener_.waits(std::nullopt);
    }
    return std::nullopt;
  }

  was_registered_ = true;
  const store::Progress& progress = sight.run->progress;
  for (const AttemptLog& log : sight.logs) {
    hand_over(log, log.attempt < progress.attempt || progress.state != store::State::Running);
  }

  if ((request_.attempt && attempt_ > *request_.attempt) ||
      (progress.state != store::State::Waiting && progress.state != store::State::Running)) {
    return sight.run;
  }
  if (sight.new_wait) {
    told_wait_ = progress.attempt;
    listener_.waits(sight.new_wait);
  }
  return std::nullopt;
}

void LogFollower::hand_over(const AttemptLog& log, bool is_over) {
  if (looks_++ == 0) {
    listener_.began_attempt(log.attempt);
  }
  for (const std::filesystem::path& file : log.files) {
    copy_new_bytes(file);
  }

  // An attempt is recorded a moment before its log is made, and a step may be yet to come.
  const bool is_lacking = is_over ? log.status != AttemptLog::Status::Found
                                  : log.status == AttemptLog::Status::OnOtherHost && looks_ > 1;
  if (is_lacking && !std::exchange(has_told_lack_, true)) {
    listener_.lacks(log);
  }

  if (is_over) {
    ++attempt_;
    looks_ = 0;
    has_told_lack_ = false;
    offsets_.clear();
  }
}

void LogFollower::copy_new_bytes(const std::filesystem::path& file) {
  const support::Descriptor log(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  off_t& offset = offsets_[file];
  std::array<char, 1 << 16> block{};

  for (ssize_t size = 0; (size = ::pread(log.number(), block.data(), block.size(), offset)) > 0;) {
    listener_.wrote({block.data(), static_cast<std::size_t>(size)});
    offset += size;
  }
}

}  // namespace pwc::operations
