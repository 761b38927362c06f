#include "runtime/store/sqlite_writer.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/store/sqlite_schema.h"

namespace pwc::store {
namespace {

// SQLite itself uses the same number.
constexpr std::uint32_t frames_before_checkpoint = 1000;

}  // namespace

SqliteWriter::SqliteWriter(Database& database, const SqliteFiles& files, OwnerLocks& locks,
                           Purpose purpose, bool is_shared)
    : database_(database),
      files_(files),
      locks_(locks),
      purpose_(purpose),
      is_shared_(is_shared),
      path_(std::filesystem::absolute(files.name)),
      claim_(files.claim_on_inodes()),
      against_checkpoints_(files.claim_against_checkpoints()),
      reserve_(files) {
  if (purpose == Purpose::Prune) {
    reserve_.release_all();
  }

  connect();
  if (purpose == Purpose::Write) {
    reserve_.fill();
  }
  database_.set_manager(this);
}

SqliteWriter::~SqliteWriter() {
  database_.set_manager(nullptr);
  if (!database_.is_open()) {
    return;
  }

  try {
    if (!look()) {
      database_.checkpoint();
    } else if (purpose_ == Purpose::Prune) {
      shrink_file();
    }
  } catch (const std::exception&) {
    // The command has done its work, and the next one meets whatever is wrong.
  }

  database_.close();
  if (purpose_ == Purpose::Prune) {
    reserve_.fill();
  }
}

// Until the file has all that the removed log has, this process goes on with that log.
void SqliteWriter::before_use() {
  if (loss_) {
    throw StoreLost(*loss_);
  }

  if (database_.is_open() && !look() && checkpoint()) {
    disconnect();
  }
  if (!database_.is_open()) {
    connect();
  }
}

// SQLite would not ask first whether the file is still the log's.
void SqliteWriter::after_commit() {
  look();

  const std::uint32_t limit = purpose_ == Purpose::Prune ? 1 : frames_before_checkpoint;
  if (database_.log_position().value_or(LogPosition()).frames >= limit) {
    checkpoint();
    look();
  }
}

// The jobs that are running can then be recorded when they end.
bool SqliteWriter::make_room() {
  return locks_.is_owner() && reserve_.release_half();
}

void SqliteWriter::connect() {
  files_.keep_trying([this] { return try_to_connect(); });

  // A log that was left by a crash does not say how much of it the file has.
  if (purpose_ == Purpose::Prune ||
      !database_.log_position().value_or(LogPosition()).is_settled()) {
    checkpoint();
  }
  look();
}

bool SqliteWriter::try_to_connect() {
  const Inodes found = files_.inodes();
  if (inodes_.file != 0 && found.file != inodes_.file) {
    lose("deleted or replaced");
  }
  if (claim_.is_disputed(found.digest())) {
    return false;
  }

  if (found.file == 0 && !is_shared_) {
    create_privately();
  }
  database_.open_for_writing(files_.file);

  try {
    if (is_usable()) {
      return true;
    }
  } catch (const StoreError&) {
    if (found.log != 0) {
      database_.leave_untouched();
    }
    disconnect();

    // A file may have been removed since it was found.
    if (!claim_.is_disputed(files_.inodes().digest())) {
      throw;
    }
  }

  close_without_checkpoint();
  return false;
}

bool SqliteWriter::is_usable() {
  fingerprint_.emplace(files_, Fingerprint::Role::Writer);
  database_.read_header();

  // A reader in another thread has to finish first.
  if (database_.is_index_read_only()) {
    return false;
  }

  if (fingerprint_->is_overwritten(database_) || fingerprint_->is_foreign_to_log(database_)) {
    inodes_ = files_.inodes();
    discard_log();
    return false;
  }

  prepare_schema(database_, locks_);
  database_.read_header();

  inodes_ = files_.inodes();
  claim_.hold(inodes_.digest());
  return inodes_.log != 0 && inodes_.index != 0 && !claim_.is_disputed(inodes_.digest());
}

// SQLite gives its other files the mode of this one. What fails here fails again when it opens it,
// and is reported then.
void SqliteWriter::create_privately() const {
  ::mkdir(files_.folder.c_str(), 0700);

  if (const int file = ::open(files_.file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
      file >= 0) {
    ::close(file);
  }
}

void SqliteWriter::disconnect() {
  database_.close();
  claim_.drop();
}

void SqliteWriter::close_without_checkpoint() {
  database_.leave_untouched();
  disconnect();
}

bool SqliteWriter::look() {
  const Inodes now = files_.inodes();

  if (now.file != inodes_.file) {
    // A file that was only moved away gets what its log has.
    checkpoint();
    remove_own_log();
    lose(now.file == 0 ? "deleted" : "replaced");
  }
  if (inode_of(path_) != inodes_.file) {
    checkpoint();
    lose("replaced");
  }

  if ((fingerprint_ && fingerprint_->is_overwritten(database_)) ||
      (now != inodes_ && database_.is_log_cut_short())) {
    discard_log();
    lose("overwritten");
  }
  return now == inodes_;
}

void SqliteWriter::lose(std::string_view fate) {
  locks_.mark_store_as_lost();
  close_without_checkpoint();

  loss_ = fmt::format("{}: the store was {} while it was in use", files_.name, fate);
  throw StoreLost(*loss_);
}

// Whoever opens the path next would take them for those of the new file.
void SqliteWriter::remove_own_log() const {
  const Inodes now = files_.inodes();
  std::error_code absent;

  if (now.log == inodes_.log) {
    std::filesystem::remove(files_.log, absent);
  }
  if (now.index == inodes_.index) {
    std::filesystem::remove(files_.index, absent);
  }
}

// Another process that has the log open must find nothing in it to write to the file.
void SqliteWriter::discard_log() {
  database_.empty_log();
  remove_own_log();
}

bool SqliteWriter::checkpoint() {
  return !against_checkpoints_.is_held_by_another() && database_.checkpoint();
}

// This gives the disk the pages that pruning has freed, a few at a time so that the log stays
// small.
void SqliteWriter::shrink_file() {
  const auto count = [this](const char* pragma) { return database_.integer(pragma).value_or(0); };
  const std::int64_t step = 16 + count("PRAGMA page_count") / 256;

  // In a file that was made without `auto_vacuum`, they stay, and new runs use them.
  for (std::int64_t left = INT64_MAX; count("PRAGMA freelist_count") < left;) {
    left = count("PRAGMA freelist_count");
    database_.run_script(fmt::format("PRAGMA incremental_vacuum({})", step));
    after_commit();
  }
}

}  // namespace pwc::store
