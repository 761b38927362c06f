#include "compiler/diagnostics/print/place.h"

namespace pwc::diagnostics {

Place place_of(source::Location location, const source::Files& files) {
  const source::File& file = files[location.file];
  return {file.region(location),
          file.path.lexically_proximate(std::filesystem::current_path()).string()};
}

}  // namespace pwc::diagnostics
