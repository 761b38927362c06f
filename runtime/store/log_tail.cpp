#include "runtime/store/log_tail.h"

#include <algorithm>
#include <utility>

#include <zlib.h>

namespace pwc::store {

// A packed piece is always shorter than its bytes, and that tells the two forms apart. The
// compressor of zstd would take a tenth of the size that pwc-run may have.
std::string pack_piece(const std::string& bytes) {
  std::string data(bytes.size(), '\0');
  uLongf size = data.size();

  const int result =
      compress2(reinterpret_cast<Bytef*>(data.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED);
  return result == Z_OK && size < bytes.size() ? data.substr(0, size) : bytes;
}

std::string unpack_piece(const std::string& data, std::int64_t size) {
  if (std::ssize(data) == size) {
    return data;
  }

  std::string bytes(std::clamp<std::int64_t>(size, 0, max_tail_bytes), '\0');
  uLongf unpacked = bytes.size();

  const int result = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &unpacked,
                                reinterpret_cast<const Bytef*>(data.data()), data.size());
  return result == Z_OK && unpacked == bytes.size() ? bytes : "";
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
