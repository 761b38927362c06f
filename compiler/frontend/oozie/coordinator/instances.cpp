#include "compiler/frontend/oozie/coordinator/instances.h"

#include <functional>
#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/coordinator/instance_functions.h"
#include "compiler/frontend/oozie/coordinator/time_functions.h"
#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/frontend/oozie/rules/rules.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

using MeaningKind = el::TimeMeaning::Kind;

constexpr std::size_t max_listed_instances = 1000;
constexpr std::int64_t max_range_size = 100'000;

struct RangeFault {
  const char* message;
  const char* help;
};

constexpr RangeFault reversed_range{
    "the start-instance is later than the end-instance",
    "make the start-instance the older of the two, for every action"};

constexpr RangeFault early_range{"this range starts before the dataset's initial-instance",
                                 "move the initial-instance back, or start the range later"};

constexpr RangeFault unaligned_range{"this range starts between two instances of the dataset",
                                     "start it at a time at which the dataset has an instance"};

class InstanceReader {
 public:
  InstanceReader(const time::Recurrence& instances, const Timetable& timetable,
                 ApplicationReader& reader, Event& event)
      : instances_(instances),
        timetable_(timetable),
        reader_(reader),
        event_(event),
        algebra_(reader.program.algebra()),
        texts_(reader.program.texts()),
        functions_(instances, event.dataset->zone, timetable, reader) {}

  bool is_sound() const { return is_sound_; }

  void add_instance(const xml::Element& element, bool is_output) {
    const EvaluatedText instance = evaluate(element, el::Phase::Instance);
    const auto& [kind, operands] = instance.value.meaning;

    if (!instance.is_known()) {
      return;
    }
    if (kind == MeaningKind::Current) {
      add_current(operands[0], operands[1], instance, instance);
    } else if (kind == MeaningKind::Offset) {
      add_indexes(operands[0], operands[0], instance.location);
    } else if (kind != MeaningKind::Latest && kind != MeaningKind::Future) {
      add_literal(instance);
    } else if (is_output) {
      refuse(instance, "an output cannot be `latest` or `future`, which look for existing data");
    } else {
      add_search(instance.value.meaning, instance);
    }
  }

  void add_range(const xml::Element& start_element, const xml::Element& end_element) {
    const EvaluatedText start = evaluate(start_element, el::Phase::RangeEnd);
    const EvaluatedText end = evaluate(end_element, el::Phase::RangeEnd);
    if (!start.is_known() || !end.is_known() || !check_kinds(start, end)) {
      return;
    }

    const auto& [kind, from] = start.value.meaning;
    const auto& to = end.value.meaning.operands;

    if (kind == MeaningKind::Current) {
      add_current(from[0], to[1], start, end);
    } else if (kind == MeaningKind::Boundary) {
      add_from_boundary(start, end);
    } else if (kind == MeaningKind::Offset) {
      require_never(algebra_.less(to[2], from[2]), start, reversed_range);
      add_indexes(from[1], to[0], start.location).is_single = false;
    } else {
      add_search({kind, {from[0], to[1], to[2]}}, start);
    }
  }

 private:
  EvaluatedText evaluate(const xml::Element& element, el::Phase phase) {
    EvaluatedText evaluated = reader_.evaluate_fully(element.text, phase, std::cref(functions_));

    if (element.text.value.starts_with("{coord:")) {
      refuse(evaluated, fmt::format("`{}` lacks its `$`", element.text.value))
          .fix(element.text.value, "$" + element.text.value, diagnostics::Safety::Safe);
      evaluated.value = {};
    }

    if (evaluated.value.is_constant() && evaluated.value.meaning.kind == MeaningKind::None) {
      evaluated = evaluate_call_in(std::move(evaluated), phase);
    }

    if (element.text.value.empty()) {
      refuse(evaluated, fmt::format("`<{}>` is empty", element.name));
      evaluated.value = {};
    }
    is_sound_ = is_sound_ && evaluated.is_known();
    return evaluated;
  }

  // A property can hold the call where Oozie reads the result as text: at the ends of a range, and
  // for `latest` and `future`, which it keeps for later.
  EvaluatedText evaluate_call_in(EvaluatedText text, el::Phase phase) {
    const std::string& word = text.word();
    const auto calls = [&](std::string_view start) { return word.find(start) != word.npos; };

    if (phase == el::Phase::RangeEnd && calls("(")) {
      const std::string call = calls("coord:") ? word : "coord:" + word;
      return reader_.evaluate({call.starts_with("${") ? call : "${" + call + "}", text.origin()},
                              phase, std::cref(functions_));
    }
    if (calls("${coord:latest") || calls("${coord:future")) {
      return reader_.evaluate({word, text.origin()}, phase, std::cref(functions_));
    }

    if (calls("${coord:")) {
      refuse(text, fmt::format("Oozie takes `{}` as text, since it comes from a property", word))
          .help("write the call in the `<instance>`, and keep only its number in the property");
      text.value = {};
    }
    return text;
  }

  bool check_kinds(const EvaluatedText& start, const EvaluatedText& end) {
    const MeaningKind from = start.value.meaning.kind;
    const MeaningKind to = end.value.meaning.kind;

    for (const EvaluatedText* side : {&start, &end}) {
      const MeaningKind kind = side->value.meaning.kind;
      if (kind == MeaningKind::None || kind == MeaningKind::Time) {
        refuse(*side, "an end of a range must be one call of `coord:current` or its like")
            .help("a range from a fixed time starts with `coord:absolute`");
        return false;
      }
    }

    if (to != (from == MeaningKind::Boundary ? MeaningKind::Current : from)) {
      refuse(end, from == MeaningKind::Boundary
                      ? "a range that starts at `absolute` or `endOf...` must end at `current`"
                      : "both ends of a range must use the same function")
          .note(start.location, "it starts here");
      return false;
    }
    return true;
  }

  void add_current(ir::Number oldest, ir::Number newest, const EvaluatedText& start,
                   const EvaluatedText& end) {
    require_never(algebra_.less(newest, oldest), start, reversed_range);

    const ir::Number current = functions_.current();
    Selection& selection =
        add_indexes(algebra_.add(current, oldest), algebra_.add(current, newest), start.location);
    selection.newest = newest;
    selection.newest_location = end.location;
    selection.is_single = oldest == newest && &start == &end;
  }

  void add_from_boundary(const EvaluatedText& start, const EvaluatedText& end) {
    const ir::Number time = start.value.meaning.operands[0];
    const ir::Number oldest = algebra_.instance_index(instances_, time);
    const ir::Number newest = algebra_.add(functions_.current(), end.value.meaning.operands[1]);

    const ir::Number is_too_early =
        algebra_.less(algebra_.minimum(oldest, functions_.current()), 0);
    const ir::Number is_between = algebra_.less(algebra_.instance_at(instances_, oldest), time);

    if (!is_in_doubt() && require_never(is_too_early, start, early_range) &&
        require_never(is_between, start, unaligned_range)) {
      require_never(algebra_.less(newest, oldest), start, reversed_range);
    }
    add_indexes(oldest, newest, start.location).is_single = false;
  }

  // Instances before the first are left out, and a run before the first has none at all.
  Selection& add_indexes(ir::Number oldest, ir::Number newest, source::Location location) {
    const ir::Number current = functions_.current();
    const std::int64_t first_current =
        timetable_.first ? instances_.index_at(*timetable_.first) : -1;
    const std::int64_t reach = algebra_.bounds(algebra_.subtract(oldest, current)).low;
    const bool is_clear = first_current >= 0 && reach >= -first_current;

    Selection& selection = event_.selections.emplace_back(Selection{.location = location});
    if (is_clear && oldest == newest) {
      selection.entry = {uri_at(algebra_.instance_at(instances_, newest))};
      return selection;
    }

    if (first_current < 0 && algebra_.bounds(algebra_.subtract(newest, current)).high > 0) {
      newest = el::select(algebra_, algebra_.less(current, 0), -1, newest);
    }
    if (!is_clear) {
      oldest = algebra_.maximum(oldest, 0);
    }

    selection.entry = {uri_of_item(), texts_.span(newest, oldest, -1)};
    selection.size = algebra_.add(algebra_.subtract(newest, oldest), 1);
    check_size(selection);
    return selection;
  }

  void check_size(const Selection& selection) {
    if (!is_sound_ || algebra_.bounds(selection.size).high <= max_range_size) {
      return;
    }

    for (const time::Instant time : samples()) {
      if (algebra_.evaluate(selection.size, {.time = time}) > max_range_size) {
        is_sound_ = false;
        reader_.report(diagnostics::rules::limit, selection.location,
                       fmt::format("this range has more than {} instances for the action of {}",
                                   max_range_size, timetable_.processing_zone.format(time)));
        return;
      }
    }
  }

  bool is_in_doubt() const {
    return timetable_.is_start_in_doubt || event_.dataset->is_origin_in_doubt;
  }

  // Nothing follows from the times of a stand-in.
  std::vector<time::Instant> samples() const {
    if (is_in_doubt()) {
      return {};
    }

    std::vector<time::Instant> times = timetable_.samples();
    reader_.budget().spend(cost::operation * times.size());
    return times;
  }

  void add_literal(const EvaluatedText& instance) {
    if (instance.value.text == ir::Text()) {
      return;
    }

    try {
      const plan::TextId uri = uri_at(instant_of(reader_.program, instance.value));
      event_.selections.push_back(
          {.entry = {uri}, .location = instance.location, .is_literal = true});
    } catch (const el::EvaluationError& error) {
      const bool is_list = instance.word().find(',') != std::string::npos;
      refuse(instance, is_list ? "an `<instance>` holds one instance, not a list" : error.message)
          .help(is_list ? "give each an element of its own"
                        : "an instance is a call such as `${coord:current(0)}`, or a time");
    }
  }

  void add_search(const el::TimeMeaning& meaning, const EvaluatedText& place) {
    const auto& [from, to, limit] = meaning.operands;
    require_never(algebra_.less(to, from), place, reversed_range);

    const bool is_latest = meaning.kind == MeaningKind::Latest;
    event_.searches.push_back({
        .direction = is_latest ? plan::Search::Direction::Latest : plan::Search::Direction::Future,
        .instances = algebra_.store(instances_),
        .uri = uri_of_item(),
        .nearest = algebra_.store(is_latest ? algebra_.multiply(to, -1) : from),
        .farthest = algebra_.store(is_latest ? algebra_.multiply(from, -1) : to),
        .limit = algebra_.store(limit),
    });
  }

  plan::TextId uri_at(ir::Number time) {
    reader_.budget().spend(cost::record + cost::of_text(event_.pattern.text));
    return texts_.store(texts_.with_item(event_.pattern.text, time));
  }

  plan::TextId uri_of_item() { return uri_at(algebra_.instance_at(instances_, algebra_.item())); }

  // Oozie finds these faults only as it makes each action. One in the first leaves no job at all.
  bool require_never(ir::Number fault, const EvaluatedText& place, const RangeFault& wording) {
    const std::string message = wording.message;
    if (fault.is_constant()) {
      if (fault != 0) {
        refuse(place, message).help(wording.help);
      }
      return fault == 0;
    }

    for (const time::Instant time : samples()) {
      if (algebra_.evaluate(fault, {.time = time}) == 0) {
        continue;
      }

      diagnostics::Diagnostic& found =
          time == timetable_.first
              ? refuse(place, message)
              : reader_.report(diagnostics::rules::failing_range, place, message);
      found
          .note(fmt::format("Oozie fails the job at its action of {}",
                            timetable_.processing_zone.format(time)))
          .help(wording.help);
      return false;
    }
    return true;
  }

  diagnostics::Diagnostic& refuse(const EvaluatedText& place, std::string message) {
    is_sound_ = false;
    return reader_.report(diagnostics::rules::invalid_instance, place, std::move(message));
  }

  const time::Recurrence& instances_;
  const Timetable& timetable_;
  ApplicationReader& reader_;
  Event& event_;
  ir::Algebra& algebra_;
  ir::Texts& texts_;
  InstanceFunctions functions_;
  bool is_sound_ = true;
};

}  // namespace

bool read_instances(const xml::Element& element, const time::Recurrence& instances,
                    const Timetable& timetable, ApplicationReader& reader, Event& event) {
  if (element.children.size() > max_listed_instances) {
    reader
        .report(diagnostics::rules::limit, element.location,
                fmt::format("this lists more than {} instances", max_listed_instances))
        .help("give a range, with `<start-instance>` and `<end-instance>`");
    return false;
  }

  InstanceReader instance_reader(instances, timetable, reader, event);

  for (const xml::Element* instance : element.all("instance")) {
    instance_reader.add_instance(*instance, element.name == "data-out");
  }
  if (const xml::Element* start = element.find("start-instance")) {
    instance_reader.add_range(*start, element["end-instance"]);
  }
  return instance_reader.is_sound();
}

}  // namespace pwc::frontend::oozie::coordinator
