// A time that depends on the run is formatted as by Java's SimpleDateFormat in the en_US locale.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/oozie/coordinator/times.h"
#include "compiler/ir/program.h"

namespace pwc::frontend::oozie::coordinator {

// A part is a run of one letter, or the text between such runs.
struct PatternPart {
  // The source is as written, quotes and all.
  std::string_view source;

  // The letter is 0 for literal text.
  char letter = 0;
};

// This throws an EvaluationError for an unknown letter or an open quote.
std::vector<PatternPart> split_pattern(std::string_view pattern);

ir::Text format_time(ir::Program& program, ir::Number instant, std::string_view pattern,
                     const ProcessingZone& processing_zone);

}  // namespace pwc::frontend::oozie::coordinator
