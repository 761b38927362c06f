#include "runtime/store/log_tail.h"

#include <algorithm>
#include <utility>

#include <zstd.h>

namespace pwc::store {

// A packed piece is always shorter than its bytes, and that tells the two forms apart.
std::string pack_piece(const std::string& bytes) {
  constexpr int fastest_level = 1;

  std::string data(bytes.size(), '\0');
  const std::size_t size =
      ZSTD_compress(data.data(), data.size(), bytes.data(), bytes.size(), fastest_level);
  return ZSTD_isError(size) == 0 && size < bytes.size() ? data.substr(0, size) : bytes;
}

std::string unpack_piece(const std::string& data, std::int64_t size) {
  if (std::ssize(data) == size) {
    return data;
  }

  std::string bytes(std::clamp<std::int64_t>(size, 0, max_tail_bytes), '\0');
  const std::size_t unpacked =
      ZSTD_decompress(bytes.data(), bytes.size(), data.data(), data.size());
  return unpacked == bytes.size() ? bytes : "";
}

void join_piece(std::vector<LogTail>& tails, LogTail piece) {
  if (tails.empty() || tails.back().name != piece.name) {
    tails.push_back(std::move(piece));
  } else if (tails.back().start + std::ssize(tails.back().bytes) == piece.start) {
    tails.back().bytes += piece.bytes;
  } else {
    tails.back() = std::move(piece);
  }
}

}  // namespace pwc::store
