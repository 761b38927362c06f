#include "runtime/plan/readiness.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <absl/strings/str_cat.h>

#include "runtime/plan/evaluate.h"

namespace pwc::plan {
namespace {

using Uris = std::vector<std::string>;

// Each instance that an input asks for has a position, which holds its URI if it is there.
using Positions = std::vector<std::optional<std::string>>;

// A verdict has the URIs that satisfy a condition, and no value when the condition does not hold.
using Verdict = std::optional<Uris>;

class InputCheck {
 public:
  InputCheck(const Expressions& expressions, const Action& action, const Moment& moment,
             std::int64_t minutes_waited, const InstanceProbe& is_there, Readiness& result)
      : expressions_(expressions),
        action_(action),
        moment_(moment),
        minutes_waited_(minutes_waited),
        is_there_(is_there),
        result_(result) {}

  bool has_all_inputs();
  bool satisfies_logic();

 private:
  Positions probe_fixed(const Event& input);
  Positions probe_searches(const Event& input);
  Uris find(const Event& input, const Search& search, std::int64_t wanted) const;

  Verdict judge(const Condition& condition, const std::vector<Positions>& inputs,
                const std::vector<Verdict>& later) const;
  Verdict judge_positions(const Condition& condition, const Positions& positions) const;

  const std::string& string(StringId id) const { return expressions_.strings[id]; }

  const Expressions& expressions_;
  const Action& action_;
  const Moment& moment_;
  std::int64_t minutes_waited_;
  const InstanceProbe& is_there_;
  Readiness& result_;
};

Uris present(const Positions& positions) {
  Uris uris;
  for (const std::optional<std::string>& position : positions) {
    if (position) {
      uris.push_back(*position);
    }
  }
  return uris;
}

template <class T>
std::vector<T> concatenated(std::vector<T> first, const std::vector<T>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool InputCheck::has_all_inputs() {
  std::vector<Positions> fixed;
  for (const Event& input : action_.inputs) {
    fixed.push_back(probe_fixed(input));
  }

  // A search is made only once the fixed inputs are there, so that it finds the newest data.
  if (!result_.missing.empty()) {
    return false;
  }

  for (std::size_t index = 0; index < fixed.size(); ++index) {
    const Event& input = action_.inputs[index];
    result_.facts.found_uris[string(input.name)] =
        present(concatenated(probe_searches(input), fixed[index]));
  }
  return result_.missing.empty();
}

bool InputCheck::satisfies_logic() {
  std::vector<Positions> inputs;
  for (const Event& input : action_.inputs) {
    const Positions fixed = probe_fixed(input);
    inputs.push_back(concatenated(probe_searches(input), fixed));
    result_.facts.found_uris[string(input.name)] = present(inputs.back());
  }

  std::vector<Verdict> verdicts(action_.logic.size());
  for (std::size_t index = verdicts.size(); index-- > 0;) {
    const Condition& condition = action_.logic[index];
    verdicts[index] = judge(condition, inputs, verdicts);

    if (!string(condition.name).empty()) {
      result_.facts.found_uris[string(condition.name)] = verdicts[index].value_or(Uris());
    }
  }
  result_.chosen = verdicts.front().value_or(Uris());
  return verdicts.front().has_value();
}

Positions InputCheck::probe_fixed(const Event& input) {
  Positions positions;

  for (std::string& uri : render(expressions_, input.uris, moment_)) {
    std::string path = flag_path(expressions_, action_, input, uri);
    if (is_there_(input, uri, path)) {
      positions.emplace_back(std::move(uri));
    } else {
      positions.emplace_back();
      result_.missing.push_back(std::move(path));
    }
  }
  return positions;
}

Positions InputCheck::probe_searches(const Event& input) {
  Positions positions;

  for (const Search& search : input.searches) {
    const std::int64_t nearest = evaluate(expressions_, search.nearest, moment_);
    const std::int64_t farthest = evaluate(expressions_, search.farthest, moment_);
    const Uris found = find(input, search, farthest + 1);

    if (nearest >= 0 && nearest < std::ssize(found)) {
      positions.insert(positions.end(), found.begin() + nearest, found.end());
    }
    if (std::ssize(found) <= farthest) {
      positions.emplace_back();
      result_.missing.push_back(string(input.name) + ": " +
                                describe(expressions_, search, moment_));
    }
  }
  return positions;
}

// The result has the first `wanted` instances that exist, in the order in which they are met.
Uris InputCheck::find(const Event& input, const Search& search, std::int64_t wanted) const {
  const time::Recurrence& instances = expressions_.recurrences[search.instances];
  const bool is_latest = search.direction == Search::Direction::Latest;

  const std::int64_t first =
      instances.index_at(is_latest ? result_.facts.actual_time : moment_.time);
  const std::int64_t steps = is_latest ? first : evaluate(expressions_, search.limit, moment_);

  Uris found;
  Moment at_instance = moment_;
  for (std::int64_t step = 0; first >= 0 && step <= steps && std::ssize(found) < wanted; ++step) {
    at_instance.item = is_latest ? first - step : first + step;

    std::string uri = render(expressions_, search.uri, at_instance);
    if (is_there_(input, uri, flag_path(expressions_, action_, input, uri))) {
      found.push_back(std::move(uri));
    }
  }
  return found;
}

Verdict InputCheck::judge(const Condition& condition, const std::vector<Positions>& inputs,
                          const std::vector<Verdict>& later) const {
  if (condition.kind == Condition::Kind::Inputs) {
    Positions filled = inputs[condition.operands.front()];
    for (const std::uint32_t other : condition.operands) {
      for (std::size_t index = 0; index < std::min(filled.size(), inputs[other].size()); ++index) {
        filled[index] = filled[index] ? filled[index] : inputs[other][index];
      }
    }
    return judge_positions(condition, filled);
  }

  const auto holds = [&](std::uint32_t operand) { return later[operand].has_value(); };
  if (condition.kind == Condition::Kind::Or) {
    const auto first = std::ranges::find_if(condition.operands, holds);
    return first == condition.operands.end() ? Verdict() : later[*first];
  }

  // Oozie lists the operands' URIs from the last operand to the first.
  Uris all;
  for (const std::uint32_t operand : condition.operands) {
    const Verdict& verdict = later[operand];
    if (!verdict) {
      return std::nullopt;
    }
    all = concatenated(*verdict, all);
  }
  return all;
}

Verdict InputCheck::judge_positions(const Condition& condition, const Positions& positions) const {
  Uris uris = present(positions);

  const bool is_whole = uris.size() == positions.size();
  const bool is_enough = condition.minimum >= 0 && std::ssize(uris) >= condition.minimum;
  if (is_whole || (is_enough && minutes_waited_ >= condition.wait)) {
    return uris;
  }
  return std::nullopt;
}

}  // namespace

Readiness check_inputs(const Expressions& expressions, const Action& action, const Moment& moment,
                       time::Instant actual_time, std::int64_t minutes_waited,
                       const InstanceProbe& is_there) {
  Readiness result;
  result.facts.actual_time = actual_time;

  InputCheck check(expressions, action, moment, minutes_waited, is_there, result);
  result.is_ready = action.logic.empty() ? check.has_all_inputs() : check.satisfies_logic();
  if (result.is_ready) {
    result.missing.clear();
  }
  return result;
}

std::string describe(const Expressions& expressions, const Search& search, const Moment& moment) {
  const std::int64_t nearest = evaluate(expressions, search.nearest, moment);
  const std::int64_t farthest = evaluate(expressions, search.farthest, moment);

  if (search.direction == Search::Direction::Latest) {
    return nearest == farthest ? absl::StrCat("latest(", -nearest, ")")
                               : absl::StrCat("latestRange(", -farthest, ", ", -nearest, ")");
  }

  const std::int64_t limit = evaluate(expressions, search.limit, moment);
  return nearest == farthest
             ? absl::StrCat("future(", nearest, ", ", limit, ")")
             : absl::StrCat("futureRange(", nearest, ", ", farthest, ", ", limit, ")");
}

}  // namespace pwc::plan
