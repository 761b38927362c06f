#include "compiler/frontend/oozie/el/signatures.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "compiler/diagnostics/near_match.h"
#include "compiler/frontend/oozie/el/value.h"

namespace pwc::frontend::oozie::el {
namespace {

template <class... Places>
constexpr std::uint32_t in(Places... places) {
  return ((1U << static_cast<unsigned>(places)) | ...);
}

constexpr std::uint32_t in_periods = in(Place::Frequency, Place::Timeout);
constexpr std::uint32_t in_instances = in(Place::Instance, Place::RangeEnd);
constexpr std::uint32_t in_action = in(Place::Configuration, Place::Sla);
constexpr std::uint32_t in_workflow = in(Place::Workflow);
constexpr std::uint32_t in_coordinator =
    in(Place::Frequency, Place::Setting, Place::InitialInstance) | in_instances | in_action;

constexpr auto signatures = std::to_array<Signature>({
    {"bundle:conf", "s", in(Place::Bundle)},
    {"coord:conf", "s", in_coordinator},
    {"coord:user", "", in_coordinator},
    {"hadoop:conf", "ss", in_coordinator | in(Place::Timeout) | in_workflow},

    {"coord:minutes", "i", in_periods},
    {"coord:hours", "i", in_periods},
    {"coord:days", "i", in_periods},
    {"coord:months", "i", in_periods},
    {"coord:endOfDays", "i", in(Place::Frequency, Place::RangeEnd)},
    {"coord:endOfWeeks", "i", in(Place::Frequency, Place::RangeEnd)},
    {"coord:endOfMonths", "i", in(Place::Frequency, Place::RangeEnd)},

    {"coord:current", "i", in_instances},
    {"coord:currentRange", "ii", in(Place::Instance)},
    {"coord:offset", "is", in_instances},
    {"coord:latest", "i", in_instances},
    {"coord:latestRange", "ii", in(Place::Instance)},
    {"coord:future", "ii", in_instances},
    {"coord:futureRange", "iii", in(Place::Instance)},
    {"coord:absolute", "s", in(Place::RangeEnd)},
    {"coord:hoursInDay", "i", in_instances},
    {"coord:daysInMonth", "i", in_instances},
    {"coord:tzOffset", "", in_instances},

    {"coord:dateOffset", "sis", in(Place::InitialInstance, Place::RangeEnd) | in_action},
    {"coord:dateTzOffset", "ss", in(Place::InitialInstance, Place::RangeEnd) | in_action},
    {"coord:formatTime", "ss", in_instances | in_action},
    {"coord:epochTime", "ss", in_instances | in_action},

    {"coord:nominalTime", "", in_action},
    {"coord:actualTime", "", in_action},
    {"coord:actionId", "", in_action},
    {"coord:name", "", in_action},
    {"coord:dataIn", "s", in(Place::Configuration)},
    {"coord:dataOut", "s", in_action},
    {"coord:databaseIn", "s", in(Place::Configuration)},
    {"coord:databaseOut", "s", in_action},
    {"coord:tableIn", "s", in(Place::Configuration)},
    {"coord:tableOut", "s", in_action},
    {"coord:dataInPartitionFilter", "ss", in(Place::Configuration)},
    {"coord:dataInPartitionMin", "ss", in(Place::Configuration)},
    {"coord:dataInPartitionMax", "ss", in(Place::Configuration)},
    {"coord:dataInPartitions", "ss", in(Place::Configuration)},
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

// In the order of `Place`.
constexpr auto place_names = std::to_array<std::string_view>({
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

Refusal unknown_function(std::string_view name, Place place) {
  std::vector<std::string> candidates;
  for (const Signature& signature : signatures) {
    if ((signature.places & in(place)) != 0) {
      candidates.emplace_back(signature.name);
    }
  }

  return {.message = fmt::format("there is no function `{}`", name),
          .misspelt = std::string(name),
          .meant = diagnostics::near_match(name, candidates)};
}

Refusal misplaced_function(const Signature& signature, Place place) {
  std::string allowed;
  for (std::size_t other = 0; other < place_names.size(); ++other) {
    if ((signature.places & in(other)) != 0) {
      allowed.append(allowed.empty() ? "" : "; ").append(place_names[other]);
    }
  }

  return {.message = fmt::format("`{}` is not allowed in {}", signature.name,
                                 place_names[static_cast<std::size_t>(place)]),
          .help = "Oozie has it only in " + allowed};
}

}  // namespace

const Signature& find_signature(std::string_view name, std::size_t argument_count, Place place) {
  const auto* found = std::ranges::find(signatures, name, &Signature::name);

  if (found == signatures.end()) {
    throw unknown_function(name, place);
  }
  if ((found->places & in(place)) == 0) {
    throw misplaced_function(*found, place);
  }

  const std::size_t wanted = found->parameters.size();
  if (argument_count != wanted) {
    throw Refusal{fmt::format("`{}` takes {} argument{}, not {}", name, wanted,
                              wanted == 1 ? "" : "s", argument_count)};
  }
  return *found;
}

}  // namespace pwc::frontend::oozie::el
