#include "compiler/source/recorder.h"

#include <string_view>

#include <xxhash.h>

namespace pwc::source {
namespace {

namespace fs = std::filesystem;

std::uint64_t hash_text(std::string_view text, std::uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::uint64_t hash_typed_path(FileType type, const fs::path& path, std::uint64_t seed) {
  return hash_text(static_cast<char>(type) + path.native(), seed);
}

std::uint64_t hash_answer(const Status& status) {
  return hash_typed_path(status.type, status.target, status.error.value());
}

std::uint64_t hash_answer(const Contents& contents) {
  return hash_text(contents.bytes, contents.error.value());
}

std::uint64_t hash_answer(const Listing& listing) {
  std::uint64_t hash = listing.error.value();
  for (const FolderEntry& entry : listing.entries) {
    hash = hash_typed_path(entry.type, entry.path, hash);
  }
  return hash;
}

std::uint64_t hash_answer(const fs::path& resolved) {
  return hash_text(resolved.native(), 0);
}

std::uint64_t hash_answer(bool is_within) {
  return is_within ? 1 : 0;
}

}  // namespace

std::uint64_t answer_to(const Query& query, const FileSystem& file_system) {
  switch (query.kind) {
    case Query::Kind::Status:
      return hash_answer(file_system.status(query.path, Links::Follow));
    case Query::Kind::LinkStatus:
      return hash_answer(file_system.status(query.path, Links::Keep));
    case Query::Kind::Read:
      return hash_answer(file_system.read(query.path, query.limit));
    case Query::Kind::List:
      return hash_answer(file_system.list(query.path));
    case Query::Kind::Resolve:
      return hash_answer(file_system.resolve(query.path));
    case Query::Kind::Boundary:
      break;
  }
  return hash_answer(file_system.is_within_boundary(query.path));
}

void ReadRecord::add(const ReadRecord& more) {
  is_inconsistent |= more.is_inconsistent;
  for (const auto& [query, answer] : more.answers) {
    is_inconsistent |= answers.try_emplace(query, answer).first->second != answer;
  }
}

template <class Answer>
Answer Recorder::noted(Query query, Answer answer) const {
  const std::uint64_t hash = hash_answer(answer);

  const std::lock_guard lock(mutex_);
  if (record_.answers.try_emplace(std::move(query), hash).first->second != hash) {
    record_.is_inconsistent = true;
  }
  return answer;
}

ReadRecord Recorder::record() const {
  const std::lock_guard lock(mutex_);
  return record_;
}

Status Recorder::status(const fs::path& path, Links links) const {
  const Query::Kind kind = links == Links::Follow ? Query::Kind::Status : Query::Kind::LinkStatus;
  return noted({kind, path}, base_->status(path, links));
}

Contents Recorder::read(const fs::path& path, std::size_t limit) const {
  return noted({Query::Kind::Read, path, limit}, base_->read(path, limit));
}

Listing Recorder::list(const fs::path& folder) const {
  return noted({Query::Kind::List, folder}, base_->list(folder));
}

fs::path Recorder::resolve(const fs::path& path) const {
  return noted({Query::Kind::Resolve, path}, base_->resolve(path));
}

bool Recorder::is_within_boundary(const fs::path& path) const {
  return noted({Query::Kind::Boundary, path}, base_->is_within_boundary(path));
}

}  // namespace pwc::source
