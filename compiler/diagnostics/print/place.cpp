#include "compiler/diagnostics/print/place.h"

namespace pwc::diagnostics {

Place place_of(source::Span span, const source::Files& files) {
  const source::File& file = files[span.file];
  return {file.region(span),
          file.path.lexically_proximate(std::filesystem::current_path()).string()};
}

}  // namespace pwc::diagnostics
