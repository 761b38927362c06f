// A signature says what one of Oozie's functions takes, and where it may be called.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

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

// This throws an EvaluationError unless such a call can be made there.
const Signature& find_signature(std::string_view name, std::size_t argument_count, Phase phase);

}  // namespace pwc::frontend::oozie::el
