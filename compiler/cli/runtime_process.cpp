#include "compiler/cli/runtime_process.h"

#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace pwc::cli {
namespace {

// The program is put before the arguments, and the result is in the form that `exec` takes.
std::vector<char*> runtime_argv(std::vector<std::string>& words) {
  const std::filesystem::path own_path = std::filesystem::read_symlink("/proc/self/exe");
  words.insert(words.begin(), own_path.parent_path() / "pwc-run");

  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) {
    argv.push_back(word.data());
  }
  argv.push_back(nullptr);
  return argv;
}

[[noreturn]] void fail_to_run(const char* program, int error) {
  throw Failure(fmt::format("cannot run `{}`: {}\nhelp: pwc-run must be in the folder of pwc",
                            program, std::strerror(error)));
}

pid_t spawn(const std::vector<char*>& argv, const sigset_t& signal_mask) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &signal_mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  pid_t child = 0;
  const int error = posix_spawn(&child, argv.front(), nullptr, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);

  if (error != 0) {
    fail_to_run(argv.front(), error);
  }
  return child;
}

int wait_for(pid_t child, const sigset_t& awaited) {
  int status = 0;

  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t received;
    const int number = sigwaitinfo(&awaited, &received);

    // What the terminal sends has reached the child too.
    if (number > 0 && number != SIGCHLD && received.si_code != SI_KERNEL) {
      kill(child, number);
    }
  }
  return status;
}

}  // namespace

Exit call_runtime(std::vector<std::string> arguments) {
  sigset_t awaited;
  sigemptyset(&awaited);
  for (const int number : {SIGCHLD, SIGHUP, SIGINT, SIGTERM}) {
    sigaddset(&awaited, number);
  }

  // A parent that ignores SIGCHLD hands that down, and the child's status would be lost.
  std::signal(SIGCHLD, SIG_DFL);

  sigset_t usual_mask;
  sigprocmask(SIG_BLOCK, &awaited, &usual_mask);
  const int status = wait_for(spawn(runtime_argv(arguments), usual_mask), awaited);

  if (WIFSIGNALED(status)) {
    throw Failure(fmt::format("pwc-run was stopped: {}", strsignal(WTERMSIG(status))));
  }
  return static_cast<Exit>(WEXITSTATUS(status));
}

void become_runtime(std::vector<std::string> arguments) {
  const std::vector<char*> argv = runtime_argv(arguments);
  execv(argv.front(), argv.data());
  fail_to_run(argv.front(), errno);
}

}  // namespace pwc::cli
