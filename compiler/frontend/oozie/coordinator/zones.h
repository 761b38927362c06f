// Time zones by the names that Java knows.

#pragma once

#include <cstdint>
#include <optional>
#include <set>

#include "compiler/frontend/oozie/submission/application_reader.h"
#include "runtime/time/zone.h"

namespace pwc::frontend::oozie::coordinator {

// Reports a name that is unknown, or an abbreviation.
std::optional<time::Zone> read_zone(const EvaluatedText& name, ApplicationReader& reader);

// The offsets that a zone has in the first years of a period.
std::set<std::int64_t> offsets_during(const time::Zone& zone, time::Instant from,
                                      time::Instant until);

}  // namespace pwc::frontend::oozie::coordinator
