#include "compiler/frontend/oozie/coordinator/disabled_alerts.h"

#include <algorithm>
#include <vector>

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/times.h"
#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/ir/without_holes.h"
#include "runtime/support/text.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

// Each item makes the plan's expression deeper.
constexpr std::size_t max_disabled_items = 200;

std::vector<std::string> listed_in(const Setting* setting) {
  if (setting == nullptr) {
    return {};
  }
  return absl::StrSplit(ir::without_holes(setting->value), ',', absl::SkipWhitespace());
}

std::optional<std::int64_t> end_of_range(std::string_view text, bool is_time) {
  if (!is_time) {
    return el::parse_integer(support::trimmed(text));
  }

  const std::optional<Timestamp> timestamp = parse_timestamp(support::trimmed(text));
  return timestamp ? std::optional(timestamp->instant) : std::nullopt;
}

// An item is an action's number, `FIRST-LAST` of those, or `FIRST::LAST` of nominal times. The
// result is 1 for the actions in it.
std::optional<ir::Number> is_among_actions(std::string_view item, ir::Algebra& algebra) {
  const bool is_time = item.find("::") != std::string_view::npos;
  const std::string_view dash = is_time ? "::" : "-";
  const std::size_t middle = item.find(dash);

  const std::optional<std::int64_t> first = end_of_range(item.substr(0, middle), is_time);
  const std::optional<std::int64_t> last =
      middle == std::string_view::npos ? first
                                       : end_of_range(item.substr(middle + dash.size()), is_time);
  if (!first || !last) {
    return std::nullopt;
  }

  const ir::Number action = is_time ? algebra.run_time() : algebra.run_number();
  return algebra.subtract(
      1, algebra.maximum(algebra.less(action, *first), algebra.less(*last, action)));
}

}  // namespace

std::optional<plan::NumberId> read_disabled_alerts(const std::string& name,
                                                   ApplicationReader& reader) {
  const std::string key = "oozie.sla.disable.alerts";
  ir::Algebra& algebra = reader.program.algebra();

  if (const Setting* age = reader.configuration.find(key + ".older.than")) {
    reader
        .report(diagnostics::rules::sla_not_kept, age->location,
                fmt::format("pwc-run does not go by `{}.older.than`", key))
        .note("it has one rule for all jobs on which runs are too old for an alert");
  }

  const Setting* actions = reader.configuration.find(key);
  const std::vector<std::string> items = listed_in(actions);
  const std::vector<std::string> names = listed_in(reader.configuration.find(key + ".coord"));

  if (std::ranges::find(names, name, support::trimmed) != names.end() ||
      (items.size() == 1 && absl::EqualsIgnoreCase(items.front(), "ALL"))) {
    return algebra.store(1);
  }

  ir::Number is_silent = 0;
  for (const std::string& item : items) {
    const std::optional<ir::Number> is_among = is_among_actions(item, algebra);

    if (!is_among || items.size() > max_disabled_items) {
      reader
          .report(diagnostics::rules::sla_not_kept, actions->location,
                  fmt::format("`{}` turns off no alert, since pwc cannot read it", key))
          .help(fmt::format("write `ALL`, or up to {} items such as `1`, `3-4` and "
                            "`2025-01-01T00:00Z::2025-01-31T23:59Z`",
                            max_disabled_items));
      return std::nullopt;
    }
    is_silent = algebra.maximum(is_silent, *is_among);
  }
  return items.empty() ? std::nullopt : std::optional(algebra.store(is_silent));
}

}  // namespace pwc::frontend::oozie::coordinator
