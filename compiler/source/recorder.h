// What was compiled from a file system can be kept for as long as every question that was put to it
// would get the same answer. That includes the files that were looked for and were not there.

#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "compiler/source/file_system.h"

namespace pwc::source {

// A query is one call of a FileSystem.
struct Query {
  enum class Kind : std::uint8_t { Status, LinkStatus, Read, List, Resolve, Boundary };

  Kind kind = Kind::Status;
  std::string path;

  // Only a read has a limit.
  std::size_t limit = 0;

  auto operator<=>(const Query&) const = default;
};

// An answer is a hash, which is the same in every process.
std::uint64_t answer_to(const Query& query, const FileSystem& file_system);

struct ReadRecord {
  std::map<Query, std::uint64_t> answers;

  // A record is inconsistent if one query got two answers, because a file changed in between.
  bool is_inconsistent = false;

  void add(const ReadRecord& more);
};

// A recorder passes every query on, and notes the answer.
class Recorder final : public FileSystem {
 public:
  explicit Recorder(SharedFileSystem base) : base_(std::move(base)) {}

  ReadRecord record() const;

  Status status(const std::filesystem::path& path, Links links) const override;
  Contents read(const std::filesystem::path& path, std::size_t limit) const override;
  Listing list(const std::filesystem::path& folder) const override;
  std::filesystem::path resolve(const std::filesystem::path& path) const override;
  bool is_within_boundary(const std::filesystem::path& path) const override;

 private:
  template <class Answer>
  Answer noted(Query query, Answer answer) const;

  SharedFileSystem base_;

  mutable std::mutex mutex_;
  mutable ReadRecord record_;
};

}  // namespace pwc::source
