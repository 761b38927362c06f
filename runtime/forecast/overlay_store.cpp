#include "runtime/forecast/overlay_store.h"

namespace pwc::forecast {

store::RowId OverlayStore::add_run(Record record) {
  if (const Record* known = added(record.key)) {
    return known->row;
  }
  if (record.row == store::RowId::None) {
    record.row = store::RowId{static_cast<std::int64_t>(first_made_up_row) + std::ssize(records_)};
  }

  Record& kept = records_.emplace_back(std::move(record));
  by_key_.emplace(Key(kept.key.slot, kept.key.name), &kept);
  by_row_.emplace(kept.row, &kept);
  note_state(kept);
  return kept.row;
}

bool OverlayStore::update(store::RowId row, const store::Progress& /*from*/,
                          const store::Progress& to) {
  const auto record = by_row_.find(row);
  if (record == by_row_.end()) {
    return false;
  }

  record->second->progress = to;
  note_state(*record->second);
  return true;
}

std::optional<store::Record> OverlayStore::find(const store::RunKey& key) {
  const Record* record = added(key);
  return record != nullptr ? *record : real_.find(key);
}

// The real store is asked about all the others at once.
std::vector<std::optional<store::Record>> OverlayStore::find_all(
    std::span<const store::RunKey> keys) {
  std::vector<std::optional<Record>> records;
  std::vector<store::RunKey> other_keys;
  records.reserve(keys.size());

  for (const store::RunKey& key : keys) {
    if (const Record* record = added(key)) {
      records.emplace_back(*record);
    } else {
      records.emplace_back();
      other_keys.push_back(key);
    }
  }

  std::vector<std::optional<Record>> others = real_.find_all(other_keys);
  auto other = others.begin();
  for (std::optional<Record>& record : records) {
    if (!record) {
      record = std::move(*other++);
    }
  }
  return records;
}

const store::Record* OverlayStore::added(const store::RunKey& key) const {
  const auto record = by_key_.find(Key(key.slot, key.name));
  return record == by_key_.end() ? nullptr : record->second;
}

std::vector<store::Record> OverlayStore::waiting() {
  std::vector<Record> records;
  for (const Record& record : records_) {
    if (record.progress.state == store::State::Waiting) {
      records.push_back(record);
    }
  }
  return records;
}

// A scheduler asks this each time that it takes runs on, so it does not go over them all.
std::vector<store::Record> OverlayStore::running() {
  std::vector<Record> records;
  for (const store::RowId row : running_) {
    records.push_back(*by_row_.at(row));
  }
  return records;
}

void OverlayStore::note_state(const Record& record) {
  if (record.progress.state == store::State::Running) {
    running_.insert(record.row);
  } else {
    running_.erase(record.row);
  }
}

}  // namespace pwc::forecast
