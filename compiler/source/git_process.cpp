#include "compiler/source/git_process.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/source/git_index.h"

namespace pwc::source {
namespace {

[[noreturn]] void fail_to_run_git(int error) {
  throw GitError("cannot run `git`: " + std::generic_category().message(error));
}

std::vector<char*> environment_for(const GitRepository& repository) {
  constexpr auto of_one_repository = std::to_array<std::string_view>(
      {"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"});

  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (repository.takes_variables ||
        std::ranges::count(of_one_repository, text.substr(0, text.find('='))) == 0) {
      kept.push_back(*entry);
    }
  }
  kept.push_back(nullptr);
  return kept;
}

}  // namespace

GitProcess::GitProcess(const GitRepository& repository, std::vector<std::string> words,
                       Errors errors) {
  // A repository may name a program as its monitor, and compiling runs none of the project's.
  words.insert(words.begin(), {"git", "-C", repository.folder, "-c", "core.fsmonitor="});

  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) {
    argv.push_back(word.data());
  }
  argv.push_back(nullptr);

  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail_to_run_git(errno);
  }
  stream_.reset(fdopen(ends[0], "r"));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (errors == Errors::Hidden) {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  }

  const int error = posix_spawnp(&process_, "git", &actions, nullptr, argv.data(),
                                 environment_for(repository).data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    fail_to_run_git(error);
  }
}

void GitProcess::write(std::string_view text) {
  send(fileno(stream_.get()), text.data(), text.size(), MSG_NOSIGNAL);
}

std::string GitProcess::read_until(int end) {
  std::string text;
  for (int byte = getc(stream_.get()); byte != end && byte != EOF; byte = getc(stream_.get())) {
    text += static_cast<char>(byte);
  }
  return text;
}

bool GitProcess::read(std::string& bytes) {
  return fread(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size();
}

bool GitProcess::finish() {
  int status = -1;
  if (std::exchange(stream_, nullptr) != nullptr) {
    waitpid(process_, &status, 0);
  }
  return status == 0;
}

std::optional<std::string> output_of_git(const GitRepository& repository,
                                         std::vector<std::string> words,
                                         GitProcess::Errors errors) {
  GitProcess git(repository, std::move(words), errors);
  std::string output = git.read_until(EOF);

  if (output.ends_with('\n')) {
    output.pop_back();
  }
  return git.finish() ? std::optional(std::move(output)) : std::nullopt;
}

}  // namespace pwc::source
