// A signature says what one of Oozie's functions takes, and where it may be called.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compiler/frontend/oozie/el/value.h"

namespace pwc::frontend::oozie::el {

// The phase is where an expression stands. That decides when Oozie evaluates it, and with which
// functions.
enum class Phase : std::uint8_t {
  Name,  // of an application; also a URI template's second evaluation
  Bundle,
  Frequency,
  Timeout,
  Setting,  // any other part of a coordinator that is settled when it is submitted
  InitialInstance,
  Instance,
  RangeEnd,
  Configuration,
  Sla,
  Workflow
};

struct Signature {
  std::string_view name;

  // Each parameter is a letter: `i` for an integer, `s` for a string, `o` for anything.
  std::string_view parameters;

  // Bit n stands for the place n.
  std::uint32_t phases = 0;
};

std::span<const Signature> all_signatures();

// The result is null unless a stock server has the function in that place.
const Signature* find_signature(std::string_view name, Phase phase);

// For any other function, this gives the mistake that it probably is. Without one, the function may
// well be a server's own.
std::optional<EvaluationError> mistake_in_function(std::string_view name, Phase phase);

// This is how an expression reads a property whose name cannot be a variable. It is empty where
// there is no way.
std::string call_that_reads(std::string_view property, Phase phase);

}  // namespace pwc::frontend::oozie::el
