// The functions of texts that have no closed form, and what only a run in progress knows.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/plan/civil.h"

namespace pwc::plan {

// Plans store these values: add to the end.
enum class Function : std::uint8_t {
  // Of the run's facts. Without those, the result is the call as Oozie writes it.
  FoundUris,      // (name of an input, or of a node of the input logic)
  LastErrorNode,  // ()
  ErrorCode,      // (node)
  ErrorMessage,   // (node)

  // Of `hcat://` URIs, joined by commas.
  PartitionFilter,   // (uris, "pig" or another language)
  PartitionMinimum,  // (uris, key)
  PartitionMaximum,  // (uris, key)
  PartitionList,     // (uri)
  PartitionExport,   // (uri)

  UrlEncode  // (text)
};

struct RunFacts {
  struct Failure {
    std::string code;
    std::string message;
  };

  // When the action was created.
  Instant actual_time = 0;

  // By the name of an input, or of a node of the input logic.
  std::map<std::string, std::vector<std::string>> found_uris;

  // By the name of a workflow's node.
  std::map<std::string, Failure> failures;
  std::string last_error_node;
};

// An argument that is missing counts as empty.
std::string call(Function function, std::vector<std::string> arguments, const RunFacts* facts);

}  // namespace pwc::plan
