#include "compiler/frontend/oozie/el/signatures.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "runtime/support/near_match.h"

namespace pwc::frontend::oozie::el {
namespace {

template <class... Phases>
constexpr std::uint32_t in(Phases... phases) {
  return ((1U << static_cast<unsigned>(phases)) | ...);
}

constexpr std::uint32_t in_periods = in(Phase::Frequency, Phase::Timeout);
constexpr std::uint32_t in_instances = in(Phase::Instance, Phase::RangeEnd);
constexpr std::uint32_t in_action = in(Phase::Configuration, Phase::Sla);
constexpr std::uint32_t in_workflow = in(Phase::Workflow);
constexpr std::uint32_t in_coordinator =
    in(Phase::Frequency, Phase::Setting, Phase::InitialInstance) | in_instances | in_action;

constexpr auto signatures = std::to_array<Signature>({
    {"bundle:conf", "s", in(Phase::Bundle)},
    {"coord:conf", "s", in_coordinator},
    {"coord:user", "", in_coordinator},
    {"hadoop:conf", "ss", in_coordinator | in(Phase::Timeout) | in_workflow},

    {"coord:minutes", "i", in_periods},
    {"coord:hours", "i", in_periods},
    {"coord:days", "i", in_periods},
    {"coord:months", "i", in_periods},
    {"coord:endOfDays", "i", in(Phase::Frequency, Phase::RangeEnd)},
    {"coord:endOfWeeks", "i", in(Phase::Frequency, Phase::RangeEnd)},
    {"coord:endOfMonths", "i", in(Phase::Frequency, Phase::RangeEnd)},

    {"coord:current", "i", in_instances},
    {"coord:currentRange", "ii", in(Phase::Instance)},
    {"coord:offset", "is", in_instances},
    {"coord:latest", "i", in_instances},
    {"coord:latestRange", "ii", in(Phase::Instance)},
    {"coord:future", "ii", in_instances},
    {"coord:futureRange", "iii", in(Phase::Instance)},
    {"coord:absolute", "s", in(Phase::RangeEnd)},
    {"coord:hoursInDay", "i", in_instances},
    {"coord:daysInMonth", "i", in_instances},
    {"coord:tzOffset", "", in_instances},

    {"coord:dateOffset", "sis", in(Phase::InitialInstance, Phase::RangeEnd) | in_action},
    {"coord:dateTzOffset", "ss", in(Phase::InitialInstance, Phase::RangeEnd) | in_action},
    {"coord:formatTime", "ss", in_instances | in_action},
    {"coord:epochTime", "ss", in_instances | in_action},

    {"coord:nominalTime", "", in_action},
    {"coord:actualTime", "", in_action},
    {"coord:actionId", "", in_action},
    {"coord:name", "", in_action},
    {"coord:dataIn", "s", in(Phase::Configuration)},
    {"coord:dataOut", "s", in_action},
    {"coord:databaseIn", "s", in(Phase::Configuration)},
    {"coord:databaseOut", "s", in_action},
    {"coord:tableIn", "s", in(Phase::Configuration)},
    {"coord:tableOut", "s", in_action},
    {"coord:dataInPartitionFilter", "ss", in(Phase::Configuration)},
    {"coord:dataInPartitionMin", "ss", in(Phase::Configuration)},
    {"coord:dataInPartitionMax", "ss", in(Phase::Configuration)},
    {"coord:dataInPartitions", "ss", in(Phase::Configuration)},
    {"coord:dataOutPartitions", "s", in_action},
    {"coord:dataOutPartitionValue", "ss", in_action},

    {"firstNotNull", "oo", in_workflow},
    {"concat", "ss", in_workflow},
    {"replaceAll", "sss", in_workflow},
    {"appendAll", "sss", in_workflow},
    {"trim", "s", in_workflow},
    {"urlEncode", "s", in_workflow},
    {"timestamp", "", in_workflow},
    {"toJsonStr", "o", in_workflow},
    {"toPropertiesStr", "o", in_workflow},
    {"toConfigurationStr", "o", in_workflow},

    {"wf:id", "", in_workflow},
    {"wf:name", "", in_workflow},
    {"wf:appPath", "", in_workflow},
    {"wf:conf", "s", in_workflow},
    {"wf:user", "", in_workflow},
    {"wf:group", "", in_workflow},
    {"wf:run", "", in_workflow},
    {"wf:callback", "s", in_workflow},
    {"wf:transition", "s", in_workflow},
    {"wf:lastErrorNode", "", in_workflow},
    {"wf:errorCode", "s", in_workflow},
    {"wf:errorMessage", "s", in_workflow},
    {"wf:actionData", "s", in_workflow},
    {"wf:actionExternalId", "s", in_workflow},
    {"wf:actionTrackerUri", "s", in_workflow},
    {"wf:actionExternalStatus", "s", in_workflow},

    {"fs:exists", "s", in_workflow},
    {"fs:isDir", "s", in_workflow},
    {"fs:dirSize", "s", in_workflow},
    {"fs:fileSize", "s", in_workflow},
    {"fs:blockSize", "s", in_workflow},
    {"hcat:exists", "s", in_workflow},
    {"hadoop:counters", "s", in_workflow},
});

// The names are in the order of `Phase`.
constexpr auto phase_names = std::to_array<std::string_view>({
    "a name",
    "a bundle",
    "a frequency",
    "a timeout",
    "a setting that is fixed when the job is submitted",
    "an initial-instance",
    "an `<instance>`",
    "a `<start-instance>` or `<end-instance>`",
    "a coordinator's configuration property",
    "an SLA",
    "a workflow",
});

// The prefix has its colon.
std::string_view prefix_of(std::string_view function) {
  return function.substr(0, function.find(':') + 1);
}

std::string_view without_prefix(std::string_view function) {
  return function.substr(prefix_of(function).size());
}

bool has_stock_prefix(std::string_view function) {
  const std::string_view prefix = prefix_of(function);
  return !prefix.empty() && std::ranges::any_of(signatures, [&](const Signature& signature) {
    return signature.name.starts_with(prefix);
  });
}

// Either the prefix or the rest has to be right, since `site:conf` is no slip for `wf:conf`.
std::optional<std::string> function_meant_by(std::string_view name, Phase phase) {
  const std::string prefix(prefix_of(name));
  std::vector<std::string> siblings;

  for (const Signature& signature : signatures) {
    const std::string other(prefix_of(signature.name));
    if ((signature.phases & in(phase)) == 0) {
      continue;
    }

    if (other == prefix) {
      siblings.emplace_back(signature.name);
    } else if (without_prefix(signature.name) == without_prefix(name) &&
               (has_stock_prefix(name) || support::near_match(prefix, {other}))) {
      return std::string(signature.name);
    }
  }
  return support::near_match(name, siblings);
}

EvaluationError misplaced_function(const Signature& signature, Phase phase) {
  std::string allowed;
  for (std::size_t other = 0; other < phase_names.size(); ++other) {
    if ((signature.phases & in(other)) != 0) {
      allowed.append(allowed.empty() ? "" : "; ").append(phase_names[other]);
    }
  }

  return {.message = fmt::format("`{}` is not allowed in {}", signature.name,
                                 phase_names[static_cast<std::size_t>(phase)]),
          .help = "Oozie has it only in " + allowed};
}

}  // namespace

std::span<const Signature> all_signatures() {
  return signatures;
}

const Signature* find_signature(std::string_view name, Phase phase) {
  const auto* found = std::ranges::find(signatures, name, &Signature::name);
  return found != signatures.end() && (found->phases & in(phase)) != 0 ? found : nullptr;
}

std::optional<EvaluationError> mistake_in_function(std::string_view name, Phase phase) {
  const auto* elsewhere = std::ranges::find(signatures, name, &Signature::name);
  if (elsewhere != signatures.end()) {
    return misplaced_function(*elsewhere, phase);
  }

  std::optional<std::string> meant = function_meant_by(name, phase);
  if (!meant && !has_stock_prefix(name)) {
    return std::nullopt;
  }

  return EvaluationError{
      .message = fmt::format("there is no function `{}`", name),
      .help = meant ? ""
                    : fmt::format("if your server adds it, put `{}` among the `functions` under "
                                  "`[server]` in pwc.toml",
                                  name),
      .misspelt = std::string(name),
      .meant = std::move(meant)};
}

std::string call_that_reads(std::string_view property, Phase phase) {
  const std::string_view prefix = phase == Phase::Workflow ? "wf"
                                  : phase == Phase::Bundle ? "bundle"
                                                           : "coord";

  if (property == "user.name" && find_signature(fmt::format("{}:user", prefix), phase) != nullptr) {
    return fmt::format("{}:user()", prefix);
  }
  return find_signature(fmt::format("{}:conf", prefix), phase) != nullptr
             ? fmt::format("{}:conf('{}')", prefix, property)
             : "";
}

}  // namespace pwc::frontend::oozie::el
