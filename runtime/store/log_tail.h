// A store keeps the end of each log. It is written in pieces while the log grows, so that a write
// costs only as much as the log has gained.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pwc::store {

// No piece is longer, and one goes once so much has been written after it.
constexpr std::int64_t max_tail_bytes = 64 << 10;

struct LogTail {
  // The attempt's own log has no name. That of a workflow's step has its file's.
  std::string name;

  // The bytes begin at this offset of the log, and need not be text.
  std::int64_t start = 0;
  std::string bytes;

  // This is the log of the step that failed the run.
  bool has_failed = false;
};

struct LogPiece {
  LogTail tail;

  // The log's earlier pieces are removed if they end at this offset or before it.
  std::int64_t replaces_until = 0;
};

// A piece is compressed unless that saves nothing. One that is damaged unpacks to nothing.
std::string pack_piece(const std::string& bytes);
std::string unpack_piece(const std::string& data, std::int64_t size);

// The pieces come by name and offset. What lies before a gap is dropped.
void join_piece(std::vector<LogTail>& tails, LogTail piece);

}  // namespace pwc::store
