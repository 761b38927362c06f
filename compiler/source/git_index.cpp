// The index is read by git itself. Debian's libgit2 cannot read a split or a sparse one.

#include "compiler/source/git_index.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <sstream>
#include <utility>

#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/source/overlay.h"

namespace pwc::source {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view link_mode = "120000";
constexpr std::string_view submodule_mode = "160000";

[[noreturn]] void fail_to_run_git(int error) {
  throw GitError("cannot run `git`: " + std::generic_category().message(error));
}

// The input and output of git are one socket, since writing to a pipe could raise SIGPIPE.
class GitProcess {
 public:
  GitProcess(const fs::path& folder, std::vector<std::string> words) {
    // A repository may name a program as its monitor, and compiling runs none of the project's.
    words.insert(words.begin(), {"git", "-C", folder, "-c", "core.fsmonitor="});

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

    const int error = posix_spawnp(&process_, "git", &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error != 0) {
      fail_to_run_git(error);
    }
  }

  GitProcess(const GitProcess&) = delete;
  GitProcess& operator=(const GitProcess&) = delete;

  ~GitProcess() { finish(); }

  void write(std::string_view text) {
    send(fileno(stream_.get()), text.data(), text.size(), MSG_NOSIGNAL);
  }

  // The result lacks the `end`, and stops short if the output does.
  std::string read_until(int end) {
    std::string text;
    for (int byte = getc(stream_.get()); byte != end && byte != EOF; byte = getc(stream_.get())) {
      text += static_cast<char>(byte);
    }
    return text;
  }

  bool read(std::string& bytes) {
    return fread(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size();
  }

  // The call waits for git to end, and says whether it has succeeded.
  bool finish() {
    int status = -1;
    if (std::exchange(stream_, nullptr) != nullptr) {
      waitpid(process_, &status, 0);
    }
    return status == 0;
  }

 private:
  struct CloseStream {
    void operator()(FILE* stream) const { fclose(stream); }
  };

  std::unique_ptr<FILE, CloseStream> stream_;
  pid_t process_ = 0;
};

std::string output_of_git(const fs::path& folder, std::vector<std::string> words) {
  GitProcess git(folder, std::move(words));
  std::string output = git.read_until(EOF);

  if (!git.finish()) {
    throw GitError(fmt::format("git cannot read the index of `{}`", folder.string()));
  }
  return output;
}

// One process gives the contents of all files, as they are asked for.
class BlobReader {
 public:
  explicit BlobReader(const fs::path& top) : git_(top, {"cat-file", "--batch"}) {}

  Contents read(const std::string& id) {
    const std::lock_guard lock(mutex_);
    git_.write(id + "\n");

    // The answer is "ID missing", or else "ID blob SIZE", the bytes and a line end.
    std::istringstream header(git_.read_until('\n'));
    std::string word;
    std::size_t size = 0;

    if (header >> word >> word >> size) {
      if (std::string bytes(size + 1, '\0'); git_.read(bytes)) {
        bytes.pop_back();
        return {std::move(bytes)};
      }
    }
    return {.error = make_error_code(std::errc::io_error)};
  }

 private:
  std::mutex mutex_;
  GitProcess git_;
};

}  // namespace

SharedFileSystem git_index(const fs::path& folder) {
  const std::string line = output_of_git(folder, {"rev-parse", "--show-toplevel"});
  const fs::path top = line.substr(0, line.rfind('\n'));

  const auto blobs = std::make_shared<BlobReader>(top);
  const auto index = std::make_shared<Overlay>(disk());
  index->add(top, {.is_opaque = true});

  // Each entry is "MODE ID STAGE", a tab, the path and a NUL.
  std::istringstream entries(output_of_git(top, {"ls-files", "--stage", "-z"}));
  std::string mode;
  std::string id;
  std::string path;

  for (int stage = 0; std::getline((entries >> mode >> id >> stage).ignore(), path, '\0');) {
    if (stage != 0) {
      throw GitError(fmt::format("`{}` has a merge conflict, so it is not staged", path));
    }

    if (mode == submodule_mode) {
      index->add(top / path, {FileType::directory});
    } else if (mode == link_mode) {
      index->add(top / path, {.type = FileType::symlink, .link_target = blobs->read(id).bytes});
    } else {
      index->add(top / path, {FileType::regular, [blobs, id] { return blobs->read(id); }});
    }
  }
  return index;
}

}  // namespace pwc::source
