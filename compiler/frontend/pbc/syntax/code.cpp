#include "compiler/frontend/pbc/syntax/code.h"

#include <algorithm>
#include <iterator>

#include "compiler/frontend/pbc/syntax/characters.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc {
namespace {

const Segment& segment_at(const std::vector<Segment>& segments, std::uint32_t offset) {
  return *std::prev(std::ranges::upper_bound(segments, offset, {}, &Segment::offset));
}

std::uint32_t copied_from(const Segment& segment, std::uint32_t offset) {
  return std::min(segment.origin.begin + (offset - segment.offset), segment.origin.end);
}

}  // namespace

source::Location Code::origin(std::uint32_t begin, std::uint32_t end) const {
  if (segments.empty()) {
    return {};
  }

  const Segment& first = segment_at(segments, begin);
  const Segment& last = end > begin ? segment_at(segments, end - 1) : first;

  source::Location location = first.origin;
  if (first.is_copy) {
    location.begin = copied_from(first, begin);
  }

  // Code that was put together from several places is shown where it starts.
  const std::uint32_t stop =
      last.is_copy ? copied_from(last, std::max(begin, end)) : last.origin.end;
  if (last.origin.file == location.file && stop >= location.begin) {
    location.end = stop;
  }

  return location;
}

std::string hole_marker(std::size_t index) {
  std::string marker;
  marker += support::to_utf8(syntax::first_hole + static_cast<char32_t>(index));
  return marker;
}

}  // namespace pwc::frontend::pbc
