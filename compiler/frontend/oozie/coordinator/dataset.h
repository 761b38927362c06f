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

  // If this is false, the text has a `${name}` in place of a property that has no value.
  bool is_known = true;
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

  // The instances are absent unless the frequency and the done-flag are known and right.
  std::optional<time::Recurrence> instances;

  // Another value stands in for the initial instance or the zone, which is unknown or wrong.
  bool is_origin_in_doubt = false;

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
