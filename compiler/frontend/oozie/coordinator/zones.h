// Time zones go by the names that Java knows.

#pragma once

#include <cstdint>
#include <optional>
#include <set>

#include "compiler/frontend/oozie/submission/application_reader.h"
#include "runtime/time/zone.h"

namespace pwc::frontend::oozie::coordinator {

// An unknown name is reported, and so is an abbreviation.
std::optional<time::Zone> read_zone(const EvaluatedText& name, ApplicationReader& reader);

// Only the first years of the period are looked at.
std::set<std::int64_t> offsets_during(const time::Zone& zone, time::Instant from,
                                      time::Instant until);

}  // namespace pwc::frontend::oozie::coordinator
