#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

namespace pwc::source {

struct GitRepository {
  std::filesystem::path folder;

  // Git names its folder and its index to a hook in variables, which are wrong for any other
  // repository.
  bool takes_variables = false;
};

// The input and output of git are one socket, since writing to a pipe could raise SIGPIPE.
class GitProcess {
 public:
  // A command that is expected to fail at times keeps its complaints to itself.
  enum class Errors { Shown, Hidden };

  // A GitError is thrown if git cannot be run.
  GitProcess(const GitRepository& repository, std::vector<std::string> words, Errors errors);

  GitProcess(const GitProcess&) = delete;
  GitProcess& operator=(const GitProcess&) = delete;

  ~GitProcess() { finish(); }

  void write(std::string_view text);

  // The result lacks the `end`, and stops short if the output does.
  std::string read_until(int end);

  // The result says whether there was enough to fill `bytes`.
  bool read(std::string& bytes);

  // The call waits for git to end, and says whether it has succeeded.
  bool finish();

 private:
  struct CloseStream {
    void operator()(FILE* stream) const { fclose(stream); }
  };

  std::unique_ptr<FILE, CloseStream> stream_;
  pid_t process_ = 0;
};

// The result lacks the last line end. There is none if git fails.
std::optional<std::string> output_of_git(const GitRepository& repository,
                                         std::vector<std::string> words,
                                         GitProcess::Errors errors = GitProcess::Errors::Shown);

}  // namespace pwc::source
