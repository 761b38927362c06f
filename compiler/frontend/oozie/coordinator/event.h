// An event is a `<data-in>` or `<data-out>`. It holds instances of a dataset, in closed form.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/oozie/coordinator/datasets.h"
#include "compiler/frontend/oozie/coordinator/timetable.h"
#include "runtime/plan/action.h"

namespace pwc::frontend::oozie::coordinator {

// A selection is one `<instance>`, or one range.
struct Selection {
  plan::Entry entry;
  source::Location location;

  // The size counts instances, and less than 1 means none.
  ir::Number size = 1;

  // With `current`, these give the newest instance, counted from `current(0)`, and where that is
  // written.
  std::optional<ir::Number> newest;
  source::Location newest_location;

  bool is_single = true;

  // A literal is a time that is written out, which the initial instance does not limit.
  bool is_literal = false;
};

struct Event {
  std::string name;
  source::Location location;
  const xml::Element* element = nullptr;

  // The dataset is null after a fault.
  const Dataset* dataset = nullptr;

  // The template is kept after a fault too, as far as it is known. It is empty if nothing is.
  std::string uri_template;

  UriPattern pattern;
  std::vector<Selection> selections;
  std::vector<plan::Search> searches;
  bool is_kept = false;

  plan::Event lower(ir::Program& program) const;

  // The URIs have commas between them, as `coord:dataIn` gives them.
  ir::Text joined_uris(ir::Program& program) const;
};

// `parent` is an `<input-events>` or an `<output-events>`.
std::vector<Event> read_events(const xml::Element& parent, const Datasets& datasets,
                               const Timetable& timetable, ApplicationReader& reader);

}  // namespace pwc::frontend::oozie::coordinator
