#include "compiler/frontend/oozie/coordinator/event.h"

#include <map>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/instances.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "runtime/el/calls.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

// The schema asks for either a list or a range.
bool has_list_or_range(const xml::Element& element, ApplicationReader& reader) {
  const bool has_list = element.find("instance") != nullptr;
  const bool has_start = element.find("start-instance") != nullptr;
  const bool has_end = element.find("end-instance") != nullptr;

  if (has_list ? has_start || has_end : !has_start || !has_end) {
    reader.report(
        diagnostics::rules::schema, element.location,
        "`<data-in>` needs either `<instance>`, or `<start-instance>` and `<end-instance>`");
    return false;
  }
  return true;
}

Event read_event(const xml::Element& element, const Datasets& datasets, const Timetable& timetable,
                 ApplicationReader& reader) {
  reader.budget().spend(cost::record + cost::of_search(datasets.files.size()));
  Event event{element.attribute("name").value, element.attribute("name").location, &element};
  event.is_kept = element.attribute("nocleanup").value == "true";

  const EvaluatedText name =
      reader.evaluate_fully(element.attribute("dataset"), el::Phase::Setting);
  const Dataset* dataset =
      name.is_known() ? datasets.find(name.word(), timetable.processing_zone, reader) : nullptr;
  if (dataset == nullptr && name.is_known() && datasets.is_complete) {
    datasets.report_undeclared(name, reader);
  }

  std::optional<UriPattern> pattern;
  if (dataset != nullptr) {
    event.uri_template = dataset->uri_template.word();
    pattern = read_uri_pattern(*dataset, timetable.processing_zone, reader);
  }
  if (!has_list_or_range(element, reader)) {
    return event;
  }

  if (dataset == nullptr || !dataset->instances || !pattern) {
    // The instances' own faults, and the variables that they lack, can still be found.
    const Dataset stand_in{.instances = time::Recurrence(), .is_origin_in_doubt = true};
    Event trial{.dataset = &stand_in};
    read_instances(element, *stand_in.instances, timetable, reader, trial);

    reader.has_failed = true;
    return event;
  }

  event.dataset = dataset;
  event.pattern = std::move(*pattern);
  if (!read_instances(element, *dataset->instances, timetable, reader, event)) {
    event.dataset = nullptr;
  }
  return event;
}

}  // namespace

plan::Event Event::lower(ir::Program& program) const {
  plan::Event event{.name = program.texts().intern(name),
                    .done_flag = program.texts().intern(dataset->done_flag),
                    .searches = searches,
                    .is_kept = is_kept};

  for (const Selection& selection : selections) {
    event.uris.push_back(selection.entry);
  }
  return event;
}

ir::Text Event::joined_uris(ir::Program& program) const {
  ir::Algebra& algebra = program.algebra();
  ir::Texts& texts = program.texts();
  if (!searches.empty()) {
    return texts.call(pwc::el::Function::FoundUris, {name});
  }

  ir::Text joined;
  ir::Number has_any = 0;

  for (const Selection& selection : selections) {
    const ir::Text uri = texts.load(selection.entry.text);
    const ir::Number is_present = algebra.less(0, selection.size);

    joined.append(texts.choice(algebra.multiply(has_any, is_present), {"", ","}));
    joined.append(selection.entry.span ? texts.joined(uri, *selection.entry.span, ",") : uri);
    has_any = algebra.maximum(has_any, is_present);
  }
  return joined;
}

std::vector<Event> read_events(const xml::Element& parent, const Datasets& datasets,
                               const Timetable& timetable, ApplicationReader& reader) {
  std::vector<Event> events;
  std::map<std::string, source::Location> names;

  for (const xml::Element* element :
       parent.all(parent.name == "input-events" ? "data-in" : "data-out")) {
    const Event& event = events.emplace_back(read_event(*element, datasets, timetable, reader));

    if (const auto [first, is_new] = names.try_emplace(event.name, event.location); !is_new) {
      reader
          .report(diagnostics::rules::duplicate_name, event.location,
                  fmt::format("two `<{}>` elements are named `{}`", element->name, event.name))
          .note(first->second, "the first is here")
          .help("rename one of them");
    }
  }
  return events;
}

}  // namespace pwc::frontend::oozie::coordinator
