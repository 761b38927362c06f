#include "runtime/plan/codec/envelope.h"

#include <absl/strings/str_cat.h>
#include <xxhash.h>
#include <zstd.h>

#include "runtime/plan/limits.h"
#include "runtime/plan/plan_error.h"

namespace pwc::plan {
namespace {

constexpr std::size_t version_offset = plan_magic.size();
constexpr std::size_t length_offset = version_offset + sizeof(std::uint32_t);
constexpr std::size_t header_size = length_offset + sizeof(std::uint32_t);
constexpr std::size_t checksum_size = sizeof(std::uint64_t);

constexpr int compression_level = 3;

template <class Integer>
void append_integer(std::string& out, Integer value) {
  for (std::size_t byte = 0; byte < sizeof(Integer); ++byte) {
    out += static_cast<char>(value >> (8 * byte));
  }
}

template <class Integer>
Integer integer_at(std::string_view bytes, std::size_t offset) {
  Integer value = 0;
  for (std::size_t byte = 0; byte < sizeof(Integer); ++byte) {
    value |= Integer{static_cast<unsigned char>(bytes[offset + byte])} << (8 * byte);
  }
  return value;
}

std::uint64_t checksum_of(std::string_view bytes) {
  return XXH64(bytes.data(), bytes.size(), 0);
}

void check_header(std::string_view file) {
  if (file.empty()) {
    throw PlanError("the file is empty, so it is not a plan; `pwc build` makes one");
  }
  if (!plan_magic.starts_with(file.substr(0, plan_magic.size()))) {
    throw PlanError("not a plan; `pwc build` makes one from the sources");
  }
  if (file.size() < header_size) {
    throw PlanError("the plan is truncated; copy or build it again");
  }

  const auto version = format_of(file);
  if (version > plan_format_version) {
    throw PlanError(absl::StrCat("the plan has format ", version, ", which is newer than format ",
                                 plan_format_version, " that this release reads; upgrade pwc"));
  }
}

std::string decompress(std::string_view frame) {
  // zstd's codes for an error and for an unknown size are above the limit too.
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > max_plan_bytes) {
    throw PlanError("the plan is damaged: its body has no usable size");
  }

  std::string body(size, '\0');
  if (ZSTD_decompress(body.data(), body.size(), frame.data(), frame.size()) != size) {
    throw PlanError("the plan is damaged: its body does not decompress");
  }
  return body;
}

}  // namespace

std::string seal(std::string_view body) {
  if (body.size() > max_plan_bytes) {
    throw PlanError(absl::StrCat("the plan would hold more than ", max_plan_bytes >> 20, " MiB"));
  }

  std::string frame(ZSTD_compressBound(body.size()), '\0');
  const std::size_t size =
      ZSTD_compress(frame.data(), frame.size(), body.data(), body.size(), compression_level);
  if (ZSTD_isError(size) != 0) {
    throw PlanError(absl::StrCat("cannot compress the plan: ", ZSTD_getErrorName(size)));
  }

  std::string file(plan_magic);
  append_integer(file, plan_format_version);
  append_integer(file, static_cast<std::uint32_t>(size));
  file.append(frame, 0, size);
  append_integer(file, checksum_of(file));
  return file;
}

std::uint32_t format_of(std::string_view file) {
  return integer_at<std::uint32_t>(file, version_offset);
}

std::string unseal(std::string_view file) {
  check_header(file);

  const std::size_t frame_end = header_size + integer_at<std::uint32_t>(file, length_offset);
  if (file.size() < frame_end + checksum_size) {
    throw PlanError(absl::StrCat("the plan is truncated: it has ", file.size(), " of ",
                                 frame_end + checksum_size, " bytes; copy or build it again"));
  }

  if (file.size() > frame_end + checksum_size ||
      integer_at<std::uint64_t>(file, frame_end) != checksum_of(file.substr(0, frame_end))) {
    throw PlanError(
        "the plan was altered or damaged: its checksum does not match; copy or build it again");
  }
  return decompress(file.substr(header_size, frame_end - header_size));
}

}  // namespace pwc::plan
