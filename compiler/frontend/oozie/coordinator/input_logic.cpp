#include "compiler/frontend/oozie/coordinator/input_logic.h"

#include <algorithm>
#include <deque>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/controls.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

// An element waits here to be read, with what it inherits.
struct PendingCondition {
  const xml::Element* element = nullptr;
  std::int64_t minimum = -1;
  std::int64_t wait = 0;
};

class LogicReader {
 public:
  LogicReader(const std::vector<Event>& inputs, const Timetable& timetable,
              ApplicationReader& reader)
      : inputs_(inputs), timetable_(timetable), reader_(reader) {}

  // The walk is breadth first, so that a condition's operands come after it. The root stands for an
  // `<and>`.
  InputLogic read(const xml::Element& root) {
    for (pending_.push_back({&root}); !pending_.empty(); pending_.pop_front()) {
      logic_.conditions.push_back(read_condition(pending_.front()));
    }
    return std::move(logic_);
  }

 private:
  plan::Condition read_condition(PendingCondition node) {
    const xml::Element& element = *node.element;
    node.minimum = read_integer(attribute(element, "min"), "min", reader_).value_or(node.minimum);
    node.wait = read_integer(attribute(element, "wait"), "wait", reader_).value_or(node.wait);

    const std::string name = attribute(element, "name").word();
    if (!name.empty()) {
      logic_.names.insert(name);
    }

    plan::Condition condition{.name = reader_.program.texts().intern(name)};
    if (element.name == "data-in" || element.name == "combine") {
      condition.operands = element.name == "combine" ? read_combined(element) : read_input(element);
      condition.minimum = std::max<std::int64_t>(node.minimum, -1);
      condition.wait = std::max<std::int64_t>(node.wait, 0);
      return condition;
    }

    if (element.children.empty()) {
      refuse(element.location, fmt::format("`<{}>` is empty", element.name));
    }

    condition.kind = element.name == "or" ? plan::Condition::Kind::Or : plan::Condition::Kind::And;
    for (const xml::Element& child : element.children) {
      condition.operands.push_back(
          static_cast<std::uint32_t>(logic_.conditions.size() + pending_.size()));
      node.element = &child;
      pending_.push_back(node);
    }
    return condition;
  }

  // Here `dataset` names an input event. The result is empty after a fault.
  std::vector<std::uint32_t> read_input(const xml::Element& element) {
    const EvaluatedText name = attribute(element, "dataset");
    reader_.budget().spend(cost::of_search(inputs_.size()));

    const auto input = std::ranges::find(inputs_, name.word(), &Event::name);
    if (input != inputs_.end()) {
      return {static_cast<std::uint32_t>(input - inputs_.begin())};
    }
    if (!name.is_known()) {
      return {};
    }

    reader_.budget().spend(cost::operation * inputs_.size());
    std::vector<std::string> names;
    std::optional<std::string> meant;
    for (const Event& event : inputs_) {
      names.push_back(event.name);
      meant = event.dataset != nullptr && event.dataset->name == name.word() ? event.name : meant;
    }
    meant = meant ? meant : support::near_match(name.word(), names);

    diagnostics::Diagnostic& found =
        reader_.report(diagnostics::rules::invalid_input_logic, name,
                       fmt::format("there is no `<data-in>` named `{}`", name.word()));
    if (meant) {
      found.suggest(name.word(), *meant);
    } else {
      found.help("within `<input-logic>`, `dataset` names an input event");
    }
    return {};
  }

  std::vector<std::uint32_t> read_combined(const xml::Element& element) {
    if (element.children.size() < 2) {
      refuse(element.location, "`<combine>` needs two inputs or more");
      return {};
    }

    std::vector<std::uint32_t> operands;
    for (const xml::Element& child : element.children) {
      for (const std::uint32_t operand : read_input(child)) {
        operands.push_back(operand);
        check_combinable(inputs_[operand], inputs_[operands.front()], child);
      }
    }
    return operands;
  }

  void check_combinable(const Event& input, const Event& first, const xml::Element& element) {
    if (!input.searches.empty()) {
      refuse(element.location, "`<combine>` cannot take `latest` or `future`");
      return;
    }
    const auto is_exact = [](const Event& event) {
      return event.dataset != nullptr && !event.dataset->is_origin_in_doubt;
    };
    if (!timetable_.first || timetable_.is_start_in_doubt || !is_exact(input) || !is_exact(first) ||
        !first.searches.empty()) {
      return;
    }

    const std::int64_t count = count_instances(input, *timetable_.first);
    const std::int64_t wanted = count_instances(first, *timetable_.first);
    if (count != wanted) {
      refuse(element.location,
             fmt::format(
                 "the inputs of `<combine>` must be equally long, but `{}` has {} and `{}` has {}",
                 first.name, wanted, input.name, count));
    }
  }

  std::int64_t count_instances(const Event& input, time::Instant time) const {
    std::int64_t count = 0;
    for (const Selection& selection : input.selections) {
      const std::int64_t size = reader_.program.algebra().evaluate(selection.size, {.time = time});
      count += std::max<std::int64_t>(size, 0);
    }
    return count;
  }

  EvaluatedText attribute(const xml::Element& element, std::string_view name) {
    return reader_.evaluate_twice(element.attribute(name), el::Phase::Setting);
  }

  void refuse(source::Location location, std::string message) {
    reader_.report(diagnostics::rules::invalid_input_logic, location, std::move(message));
  }

  const std::vector<Event>& inputs_;
  const Timetable& timetable_;
  ApplicationReader& reader_;
  std::deque<PendingCondition> pending_;
  InputLogic logic_;
};

}  // namespace

InputLogic read_input_logic(const xml::Element& element, const std::vector<Event>& inputs,
                            const Timetable& timetable, ApplicationReader& reader) {
  if (element.children.empty()) {
    return {};
  }
  return LogicReader(inputs, timetable, reader).read(element);
}

}  // namespace pwc::frontend::oozie::coordinator
