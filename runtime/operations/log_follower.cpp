#include "runtime/operations/log_follower.h"

#include <algorithm>

#include "runtime/operations/error.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/planned_run.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

store::RunKey key_to_follow(store::Store& store, const RunName& name) {
  if (const std::optional<store::Record> run = look_up_run(store, name)) {
    return run->key;
  }

  scheduler::PlanCatalog catalog(store);
  const std::optional<plan::Run> run = find_planned_run(store, catalog, name);
  return run ? catalog.key(*run) : find_run(store, name).key;
}

}  // namespace

void copy_log(const process::Log& log, std::int64_t& offset, LogFollower::Listener& listener) {
  constexpr std::int64_t block_size = 64 << 10;

  if (offset < log.start) {
    listener.skipped(log.start - offset);
    offset = log.start;
  }
  for (std::string block; offset < log.size && !(block = log.read(offset, block_size)).empty();) {
    listener.wrote(block);
    offset += std::ssize(block);
  }
}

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
    sight.logs.push_back(
        only_step(find_attempt_log(*store, *sight.run, attempt, files), request_.step));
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

  // An attempt is recorded a moment before its log is made.
  const bool is_elsewhere = !is_over && log.status == AttemptLog::Status::OnOtherHost && looks_ > 1;
  if ((log.is_tail || is_elsewhere) && !std::exchange(has_told_of_tail_, true)) {
    listener_.reads_tail(log);
  }

  for (const process::Log& one : log.logs) {
    copy_log(one, offsets_[one.name], listener_);
  }
  if (!is_over) {
    return;
  }

  if (log.status != AttemptLog::Status::Found) {
    listener_.lacks(log);
  }
  ++attempt_;
  looks_ = 0;
  has_told_of_tail_ = false;
  offsets_.clear();
}

}  // namespace pwc::operations
