#include "compiler/frontend/oozie/coordinator/controls.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/period.h"
#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "runtime/plan/execution_names.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

// A server uses this in place of a throttle that is out of range.
constexpr std::int64_t max_throttle = 500;

std::optional<plan::Controls::Execution> read_execution(const EvaluatedText& evaluated,
                                                        ApplicationReader& reader) {
  if (!evaluated.is_known() || evaluated.word().empty()) {
    return std::nullopt;
  }

  const auto* found = std::ranges::find(plan::execution_names, evaluated.word());
  if (found == plan::execution_names.end()) {
    diagnostics::Diagnostic& wrong = reader.report(
        diagnostics::rules::invalid_value, evaluated,
        fmt::format("the execution `{}` is not FIFO, LIFO, LAST_ONLY or NONE", evaluated.word()));

    const std::string capitals = absl::AsciiStrToUpper(evaluated.word());
    if (std::ranges::count(plan::execution_names, capitals) > 0) {
      wrong.suggest(evaluated.word(), capitals, diagnostics::Safety::Safe);
    }
    return std::nullopt;
  }
  return static_cast<plan::Controls::Execution>(found - plan::execution_names.begin());
}

}  // namespace

plan::Controls read_controls(const xml::Element& controls, ApplicationReader& reader) {
  plan::Controls result = reader.loader().context.settings.controls;
  const auto setting = [&](std::string_view name) {
    return reader.evaluate_fully(controls[name].text, el::Phase::Setting);
  };

  const Period timeout = read_period(controls["timeout"].text, el::Phase::Timeout, reader);
  if (const std::optional<std::int64_t> count =
          read_integer(timeout.evaluated, "timeout", reader)) {
    result.timeout = std::max<std::int64_t>(-1, approximate_seconds(*count, timeout.unit) / 60);
  }

  const EvaluatedText concurrency = setting("concurrency");
  if (const std::optional<std::int64_t> count = read_integer(concurrency, "concurrency", reader)) {
    result.concurrency = *count;
    if (*count == 0) {
      reader
          .report(diagnostics::rules::zero_concurrency, concurrency,
                  "a concurrency of 0 starts nothing")
          .help("write `1` or more, or `-1` for no limit");
    }
  }

  result.execution = read_execution(setting("execution"), reader).value_or(result.execution);

  if (const std::optional<std::int64_t> count =
          read_integer(setting("throttle"), "throttle", reader)) {
    result.throttle = *count < 1 || *count > max_throttle ? max_throttle : *count;
  }
  return result;
}

std::optional<std::int64_t> read_integer(const EvaluatedText& evaluated, std::string_view noun,
                                         ApplicationReader& reader) {
  if (!evaluated.is_known() || evaluated.word().empty()) {
    return std::nullopt;
  }

  const std::optional<std::int64_t> number = el::parse_integer(evaluated.word());
  if (!number || *number < INT32_MIN || *number > INT32_MAX) {
    reader.report(diagnostics::rules::invalid_value, evaluated,
                  fmt::format("the {} `{}` is not an integer", noun, evaluated.word()));
    return std::nullopt;
  }
  return number;
}

}  // namespace pwc::frontend::oozie::coordinator
