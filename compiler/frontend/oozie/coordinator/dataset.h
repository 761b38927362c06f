#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "compiler/frontend/oozie/coordinator/period.h"
#include "compiler/frontend/oozie/coordinator/times.h"
#include "runtime/support/uri.h"

namespace pwc::frontend::oozie::coordinator {

// A pattern is a URI template after its second evaluation.
struct UriPattern {
  // The text is the URI of the instance whose time is `Item`.
  ir::Text text;

  // The template reads these time fields.
  std::set<std::string, std::less<>> fields;
};

// A `<dataset>` is kept as it is when the job is submitted.
struct Dataset {
  std::string name;
  source::Location location;

  Period frequency;
  EvaluatedText initial_instance;
  EvaluatedText zone_name;

  // The template still has its `${YEAR}`.
  EvaluatedText uri_template;

  std::string done_flag;
  source::Location done_flag_location;

  time::Zone zone;

  // The instances are absent after a fault in any part.
  std::optional<time::Recurrence> instances;

  // The result of `read_uri_pattern` is kept for the next event. An unused template is never
  // evaluated.
  mutable std::optional<UriPattern> pattern;

  bool is_hcatalog() const { return support::scheme_of(uri_template.word()) == "hcat"; }
};

Dataset read_dataset(const xml::Element& element, const ProcessingZone& processing_zone,
                     ApplicationReader& reader);

std::optional<UriPattern> read_uri_pattern(const Dataset& dataset,
                                           const ProcessingZone& processing_zone,
                                           ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::coordinator
