#include "runtime/process/data_probe.h"

#include <map>
#include <memory>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <sys/stat.h>

#include "runtime/process/mounts.h"

namespace pwc::process {
namespace {

using scheduler::Sighting;

constexpr std::chrono::seconds probe_time_limit(120);

Sighting look_at_file(const std::string& path) {
  struct stat status {};

  if (::stat(path.c_str(), &status) == 0) {
    return {Sighting::Kind::Present};
  }
  if (errno == ENOENT || errno == ENOTDIR) {
    return {Sighting::Kind::Missing};
  }
  return {Sighting::Kind::Failed, std::generic_category().message(errno)};
}

Sighting read_result(const Client& client, const std::string& argument,
                     const HelperResult& result) {
  if (!result.has_started) {
    return {Sighting::Kind::Impossible, result.problem + "; install it, or give the data a mount"};
  }

  const std::optional<bool> is_there = client.is_there(argument, result);
  if (!is_there) {
    return {Sighting::Kind::Failed, result.problem};
  }
  return {*is_there ? Sighting::Kind::Present : Sighting::Kind::Missing};
}

}  // namespace

DataProbe::DataProbe(const plan::Plan& plan, const std::vector<plan::Mount>& mounts,
                     EventLoop& loop, OnSighting on_sighting)
    : plan_(plan),
      mounts_(mounts),
      loop_(loop),
      helpers_(loop, probe_time_limit),
      on_sighting_(std::move(on_sighting)) {}

void DataProbe::look(std::vector<std::string> paths) {
  const std::vector<plan::Mount> mounts = all_mounts(plan_, mounts_);
  std::vector<Target> local;

  // By server, since one that is down must not hold up the paths of another.
  std::map<std::string, std::pair<Client, std::vector<Target>>> remote;

  for (const std::string& path : paths) {
    try {
      if (std::optional<std::string> here = local_path(mounts, path)) {
        local.push_back({path, std::move(*here)});
      } else if (const std::optional<Client> client = client_for(plan_, plan::scheme_of(path))) {
        Target target{path, client->argument(path)};
        auto& [chosen, targets] = remote[plan::split_uri(path).origin];
        chosen = *client;
        targets.push_back(std::move(target));
      } else {
        throw std::invalid_argument(
            fmt::format("nothing looks for `{}:` data; give it a mount, or a command under "
                        "[probes] in pwc.toml",
                        plan::scheme_of(path)));
      }
    } catch (const std::invalid_argument& error) {
      loop_.after({}, [this, path, reason = std::string(error.what())] {
        on_sighting_(path, {Sighting::Kind::Impossible, reason});
      });
    }
  }

  if (!local.empty()) {
    look_here(std::move(local));
  }

  for (const auto& [origin, batch] : remote) {
    const auto& [client, targets] = batch;
    for (auto first = targets.begin(), last = first; first != targets.end(); first = last) {
      last = first + std::min<std::ptrdiff_t>(targets.end() - first,
                                              static_cast<std::ptrdiff_t>(client.batch_size));
      ask(client, {first, last});
    }
  }
}

// A local path may be on a network file system that hangs.
void DataProbe::look_here(std::vector<Target> targets) {
  const auto is_answered = std::make_shared<bool>(false);
  const auto answer = [this, is_answered, targets](const std::vector<Sighting>& sightings) {
    if (!std::exchange(*is_answered, true)) {
      for (std::size_t index = 0; index < targets.size(); ++index) {
        on_sighting_(targets[index].path, sightings[index]);
      }
    }
  };

  const EventLoop::Timer deadline = loop_.after(probe_time_limit, [answer, count = targets.size()] {
    answer(
        std::vector<Sighting>(count, {Sighting::Kind::Failed, "the file system does not answer"}));
  });

  loop_.in_background([this, answer, deadline, targets = std::move(targets)] {
    std::vector<Sighting> sightings;
    sightings.reserve(targets.size());
    for (const Target& target : targets) {
      sightings.push_back(look_at_file(target.name));
    }

    return [this, answer, deadline, sightings = std::move(sightings)] {
      loop_.cancel(deadline);
      answer(sightings);
    };
  });
}

void DataProbe::ask(const Client& client, std::vector<Target> targets) {
  std::vector<std::string> words = client.words;
  for (const Target& target : targets) {
    words.push_back(target.name);
  }

  helpers_.run({std::move(words), "",
                [this, client, targets = std::move(targets)](const HelperResult& result) {
                  for (const Target& target : targets) {
                    on_sighting_(target.path, read_result(client, target.name, result));
                  }
                }});
}

}  // namespace pwc::process
