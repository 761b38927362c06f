// The checks and the runtime both ask here which data can be looked for.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/plan/plan.h"

namespace pwc::plan {

enum class DataClient : std::uint8_t { Hadoop, S3, Gs, Hcat };

// The client is the program that looks under a scheme for which the project has no probe.
std::optional<DataClient> client_of(std::string_view scheme);

// The client goes by this name, unless `[programs]` puts another in its place.
constexpr std::string_view program_of(DataClient client) {
  constexpr std::array<std::string_view, 4> programs{"hdfs", "aws", "gcloud", "hcat"};
  return programs.at(static_cast<std::size_t>(client));
}

// The user is told this when nothing looks under a scheme.
constexpr std::string_view ways_to_look =
    "in pwc.toml, give the scheme a command under [probes], or the data a folder under [mounts]";

// The result is true if anything looks for the URIs that begin with `start`.
bool can_look_for(std::string_view start, std::span<const Mount> mounts,
                  std::span<const NamedCommand> probes);

}  // namespace pwc::plan
