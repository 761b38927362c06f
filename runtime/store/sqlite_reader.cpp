#include "runtime/store/sqlite_reader.h"

#include "runtime/store/fingerprint.h"
#include "runtime/store/sqlite_schema.h"

namespace pwc::store {

SqliteReader::SqliteReader(Database& database, const SqliteFiles& files)
    : database_(database),
      files_(files),
      guard_(Database::Unopened{files.name}),
      claim_(files.claim_on_inodes()),
      against_checkpoints_(files.claim_against_checkpoints()) {
  files.keep_trying([this] { return try_to_connect(); });

  if (needs_preparing(database_)) {
    migrate_in_copy();
  } else {
    database_.set_manager(this);
  }
}

SqliteReader::~SqliteReader() {
  database_.set_manager(nullptr);
  database_.close();
}

// Other programs do not heed the claim against checkpoints.
void SqliteReader::after_reading() {
  std::error_code absent;
  if (written_ && std::filesystem::last_write_time(files_.file, absent) != *written_) {
    database_.fail("the store was changed by another program while it was read; try again");
  }
}

bool SqliteReader::try_to_connect() {
  against_checkpoints_.hold();
  guard_.open_for_reading(files_.file, Database::View::FileAlone);

  if (guard_.try_to_share_file()) {
    const Inodes inodes = files_.inodes();
    if (!claim_.is_disputed(inodes.digest()) && begin_snapshot(inodes)) {
      return true;
    }
  }

  database_.close();
  guard_.close();
  claim_.drop();
  against_checkpoints_.drop();
  return false;
}

bool SqliteReader::begin_snapshot(const Inodes& inodes) {
  using enum Database::View;

  if (inodes.log != 0 && inodes.index != 0) {
    written_.reset();
    against_checkpoints_.drop();
    claim_.hold(inodes.digest());

    database_.open_for_reading(files_.file, SharedIndex);
    return database_.try_to_begin_snapshot() && !is_overwritten(inodes);
  }

  // No writer is at work. One that comes only adds to the log.
  std::error_code absent;
  written_ = std::filesystem::last_write_time(files_.file, absent);
  database_.open_for_reading(files_.file, inodes.log == 0 ? FileAlone : OwnIndex);
  return database_.try_to_begin_snapshot();
}

// The writer that has the log open is about to discard it.
bool SqliteReader::is_overwritten(const Inodes& inodes) {
  if (!Fingerprint(files_, Fingerprint::Role::Reader).is_overwritten(database_)) {
    return false;
  }

  comes_true_within(std::chrono::seconds(1), [&] { return files_.inodes() != inodes; });
  return true;
}

void SqliteReader::migrate_in_copy() {
  database_.move_to_temporary_copy();
  after_reading();

  guard_.close();
  claim_.drop();
  against_checkpoints_.drop();
  prepare_copy(database_);
}

}  // namespace pwc::store
