#include "runtime/process/tail_keeper.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "runtime/process/log.h"
#include "runtime/store/clocks.h"
#include "runtime/support/plain_output.h"

namespace pwc::process {
namespace {

// Nearly every attempt succeeds, and hardly anybody reads its log.
constexpr std::int64_t max_tail_bytes_of_success = 4 << 10;

constexpr store::Duration shortest_save_interval(2000);
constexpr store::Duration longest_save_interval(30'000);

// Another writer had the turn, which is soon over.
constexpr store::Duration save_retry_interval(100);

// The tail has the log from the offset on, or else as much of its end as the bound allows.
store::LogTail tail_from(const Log& log, std::int64_t offset, std::int64_t max_bytes) {
  const std::int64_t start = std::max(offset, log.size - max_bytes);
  const std::string bytes = log.read(start, max_bytes);
  const std::size_t skipped = start > offset ? support::clean_start(bytes) : 0;

  return {log.name, start + static_cast<std::int64_t>(skipped), bytes.substr(skipped),
          log.has_failed};
}

}  // namespace

void TailKeeper::watch(const store::Record& attempt, const std::filesystem::path& log) {
  watches_.insert_or_assign(attempt.row, Watch{attempt, log, store::uptime()});
}

void TailKeeper::save_gains() {
  // However many jobs print, the saving takes no more than a twentieth of the runtime's time.
  constexpr int interval_in_savings = 20;

  const store::Duration start = store::uptime();
  if (start < next_save_) {
    return;
  }

  store::Duration least = shortest_save_interval;
  try {
    if (const std::vector<Gain> gains = read_gains(start); !gains.empty() && !try_to_write(gains)) {
      least = save_retry_interval;
    }
  } catch (const std::runtime_error&) {
    // The scheduler reports a store that fails, and the next saving catches up.
  }

  const store::Duration end = store::uptime();
  next_save_ = end + std::clamp((end - start) * interval_in_savings, least, longest_save_interval);
}

std::vector<TailKeeper::Gain> TailKeeper::read_gains(store::Duration now) {
  std::vector<Gain> gains;

  for (auto& [row, watch] : watches_) {
    if (now - watch.since < shortest_save_interval / 2) {
      continue;
    }

    Gain gain{&watch};
    for (const Log& log : log_files(watch.log)) {
      if (const std::int64_t saved = watch.saved[log.name]; log.size > saved) {
        gain.pieces.push_back(
            {tail_from(log, saved, store::max_tail_bytes), log.size - store::max_tail_bytes});
      }
    }
    if (!gain.pieces.empty()) {
      gains.push_back(std::move(gain));
    }
  }
  return gains;
}

bool TailKeeper::try_to_write(const std::vector<Gain>& gains) {
  if (!store_.try_begin()) {
    return false;
  }
  store::Transaction transaction(store_, store::Transaction::Begun());

  for (const auto& [watch, pieces] : gains) {
    // A commit that fails may have taken effect.
    watch->may_have_pieces = true;

    // The run may have been taken over, and even deleted since.
    if (store::still_running(store_, watch->attempt)) {
      for (const store::LogPiece& piece : pieces) {
        store_.attempt_log().add_piece(watch->attempt.row, watch->attempt.progress.attempt, piece);
      }
    }
  }
  transaction.commit();

  for (const auto& [watch, pieces] : gains) {
    for (const store::LogPiece& piece : pieces) {
      watch->saved[piece.tail.name] = piece.tail.start + std::ssize(piece.tail.bytes);
    }
  }
  return true;
}

void TailKeeper::finish(store::RowId row, const std::filesystem::path& log,
                        scheduler::Outcome& outcome) {
  const auto watch = watches_.extract(row);
  const bool may_have_pieces = watch.empty() || watch.mapped().may_have_pieces;

  const bool has_succeeded = outcome.kind == scheduler::Outcome::Kind::Succeeded;
  const std::int64_t max_bytes = has_succeeded ? max_tail_bytes_of_success : store::max_tail_bytes;

  const std::vector<Log> files = log.empty() ? std::vector<Log>() : log_files(log);
  for (const Log& file : files) {
    if (file.size > 0) {
      outcome.log_pieces.push_back(
          {tail_from(file, 0, max_bytes),
           may_have_pieces ? std::numeric_limits<std::int64_t>::max() : 0});
    }
  }
  outcome.is_silent = !files.empty() && outcome.log_pieces.empty();
}

}  // namespace pwc::process
