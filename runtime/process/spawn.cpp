#include "runtime/process/spawn.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <string_view>
#include <system_error>

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/el/secrets.h"

namespace pwc::process {
namespace {

// The list ends with a null pointer, as `exec` needs.
using Pointers = std::vector<const char*>;

Pointers merge_environment(const std::vector<std::string>& overrides) {
  Pointers merged;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    if (!el::is_secret_variable(assignment.substr(0, assignment.find('=')))) {
      merged.push_back(*entry);
    }
  }

  for (const std::string& entry : overrides) {
    const std::size_t name_size = std::min(entry.find('='), entry.size()) + 1;
    std::erase_if(merged, [&](const char* other) {
      return std::strncmp(other, entry.c_str(), name_size) == 0;
    });
    merged.push_back(entry.c_str());
  }

  merged.push_back(nullptr);
  return merged;
}

// `posix_spawnp` would search this process's PATH, not the child's.
std::string find_program(const Command& command, const Pointers& environment) {
  const std::string& name = command.words.front();
  if (name.find('/') != std::string::npos) {
    return name;
  }

  const char* search_path = "/usr/bin:/bin";
  for (const char* entry : environment) {
    if (entry != nullptr && std::string_view(entry).starts_with("PATH=")) {
      search_path = entry + std::strlen("PATH=");
    }
  }

  for (const std::string& folder : std::vector<std::string>(absl::StrSplit(search_path, ':'))) {
    const std::filesystem::path candidate = std::filesystem::path(command.folder) / folder / name;
    std::error_code absent;
    if (std::filesystem::is_regular_file(candidate, absent) &&
        ::access(candidate.c_str(), X_OK) == 0) {
      return candidate;
    }
  }
  throw std::system_error(ENOENT, std::generic_category());
}

class Launch {
 public:
  Launch(const std::string& folder, Streams streams) {
    ::posix_spawn_file_actions_init(&actions_);
    if (streams.input < 0) {
      ::posix_spawn_file_actions_addopen(&actions_, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    } else {
      ::posix_spawn_file_actions_adddup2(&actions_, streams.input, STDIN_FILENO);
    }
    ::posix_spawn_file_actions_adddup2(&actions_, streams.output, STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions_, streams.errors, STDERR_FILENO);
    ::posix_spawn_file_actions_adddup2(
        &actions_, streams.marker < 0 ? STDOUT_FILENO : streams.marker, marker_descriptor);
    if (!folder.empty()) {
      ::posix_spawn_file_actions_addchdir_np(&actions_, folder.c_str());
    }

    sigset_t signals;
    ::posix_spawnattr_init(&attributes_);
    ::sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes_, &signals);
    ::sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes_, &signals);
    ::posix_spawnattr_setflags(&attributes_,
                               POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  }

  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  ~Launch() {
    ::posix_spawnattr_destroy(&attributes_);
    ::posix_spawn_file_actions_destroy(&actions_);
  }

  // The result is the error number, or 0.
  int run(pid_t& child, const char* program, const Pointers& arguments,
          const Pointers& environment) {
    return ::posix_spawn(&child, program, &actions_, &attributes_,
                         const_cast<char**>(arguments.data()),
                         const_cast<char**>(environment.data()));
  }

 private:
  posix_spawn_file_actions_t actions_;
  posix_spawnattr_t attributes_;
};

}  // namespace

pid_t spawn(const Command& command, Streams streams) {
  Pointers arguments;
  for (const std::string& word : command.words) {
    // The command would be cut short there.
    if (word.find('\0') != std::string::npos) {
      throw std::system_error(EINVAL, std::generic_category(), "it holds a NUL byte");
    }
    arguments.push_back(word.c_str());
  }
  arguments.push_back(nullptr);

  const Pointers environment = merge_environment(command.environment);
  const std::string program = find_program(command, environment);

  Launch launch(command.folder, streams);
  pid_t child = 0;
  int error = launch.run(child, program.c_str(), arguments, environment);

  // A child that is just starting may still hold a program that another thread has written.
  for (int tries = 0; error == ETXTBSY && tries < 100; ++tries) {
    ::usleep(10'000);
    error = launch.run(child, program.c_str(), arguments, environment);
  }

  // A script with no `#!` line is a shell script, as it is to `execvp` and to Java.
  if (error == ENOEXEC) {
    arguments.front() = program.c_str();
    arguments.insert(arguments.begin(), "/bin/sh");
    error = launch.run(child, "/bin/sh", arguments, environment);
  }

  if (error != 0) {
    throw std::system_error(error, std::generic_category());
  }
  return child;
}

bool is_host_trouble(const std::error_code& code) {
  return code == std::errc::resource_unavailable_try_again ||
         code == std::errc::not_enough_memory || code == std::errc::too_many_files_open ||
         code == std::errc::too_many_files_open_in_system;
}

std::string describe_exit(int status) {
  if (WIFEXITED(status)) {
    return fmt::format("exited with status {}", WEXITSTATUS(status));
  }
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status),
                     ::strsignal(WTERMSIG(status)));
}

}  // namespace pwc::process
