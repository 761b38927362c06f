#include "runtime/workflow/step_operations.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/preparation.h"
#include "runtime/process/clients.h"
#include "runtime/process/mail.h"
#include "runtime/support/files.h"
#include "runtime/support/shell_words.h"
#include "runtime/support/text.h"
#include "runtime/workflow/drop_table.h"
#include "runtime/workflow/errors.h"
#include "runtime/workflow/file_system.h"

namespace pwc::workflow {
namespace {

namespace fs = std::filesystem;

// This owns a program's working folder and the files in it. Those that may hold a secret go when it
// does.
class WorkingFolder {
 public:
  WorkingFolder(Renderer& renderer, StepWorkspace& workspace)
      : renderer_(renderer), workspace_(workspace), path_(workspace.folder() / "work") {
    fs::remove_all(path_);
    fs::create_directory(path_);
  }

  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;

  ~WorkingFolder() {
    for (const fs::path& file : secret_files_) {
      std::error_code gone;
      fs::remove_all(file, gone);
    }
  }

  const fs::path& path() const { return path_; }

  void lay(const plan::WorkFile& file) {
    const std::string source = renderer_.real(file.source);

    switch (file.kind) {
      case plan::WorkFile::Kind::Content:
      case plan::WorkFile::Kind::Input:
        write(place_of(file), source, renderer_.shown(file.source));
        break;
      case plan::WorkFile::Kind::Copy:
        copy(source, place_of(file));
        break;
      case plan::WorkFile::Kind::Archive:
        unpack(source, place_of(file));
        break;
      case plan::WorkFile::Kind::Library:
        link_library(source, place_of(file));
        break;
      case plan::WorkFile::Kind::Result:
        break;
    }
  }

  void prepare() {
    if (fs::exists(path_ / plan::preparation_script) &&
        workspace_.run({.words = {"/bin/sh", plan::preparation_script}, .folder = path_}) != 0) {
      throw StepError(launcher_error, "could not prepare its folder");
    }
  }

  void publish(const plan::WorkFile& file) {
    if (file.kind == plan::WorkFile::Kind::Result) {
      const std::string target = renderer_.real(file.source);
      require_changeable(target, "write to", workspace_.context().mounts());
      file_system_for(target, workspace_)->put(place_of(file), target);
    }
  }

  // The descriptor is closed when the program has no input.
  support::Descriptor open_input(const std::vector<plan::WorkFile>& files) const {
    const auto file = std::ranges::find(files, plan::WorkFile::Kind::Input, &plan::WorkFile::kind);
    if (file == files.end()) {
      return {};
    }
    return support::Descriptor(::open(place_of(*file).c_str(), O_RDONLY | O_CLOEXEC));
  }

 private:
  fs::path place_of(const plan::WorkFile& file) const {
    const std::string name = renderer_.shown(file.name);
    if (name == "." && file.kind == plan::WorkFile::Kind::Library) {
      return path_;
    }

    if (name.empty() || name == "." || name == ".." ||
        name.find_first_of(std::string("/\0", 2)) != std::string::npos) {
      throw StepError("JA008", fmt::format("`{}` is no name for a file in its folder", name));
    }
    return path_ / name;
  }

  // What is there may be a link to a library, which must not be written through.
  void write(const fs::path& place, const std::string& content, const std::string& shown) {
    fs::remove_all(place);
    if (content != shown) {
      secret_files_.push_back(place);
    }

    const support::Descriptor file(
        ::open(place.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700));
    if (!file.is_open() || support::write_all(file.number(), content) != std::error_code()) {
      throw fs::filesystem_error("cannot write", place, {errno, std::generic_category()});
    }
  }

  fs::path spare_place(int number) const {
    return workspace_.folder_path() / fmt::format("fetched-{}", number);
  }

  fs::path fetch(const std::string& uri) {
    return file_system_for(uri, workspace_)->fetch(uri, spare_place(++fetched_));
  }

  // Keys are among the files that are fetched, and nothing tells them from the rest.
  void copy(const std::string& uri, const fs::path& place) {
    secret_files_.insert(secret_files_.end(), {place, spare_place(fetched_ + 1)});

    const fs::path source = fetch(uri);
    fs::remove_all(place);
    fs::copy(source, place, fs::copy_options::recursive);
    fs::permissions(place, fs::perms::owner_all);
  }

  void unpack(const std::string& uri, const fs::path& place) {
    const std::string archive = fetch(uri);
    fs::remove_all(place);
    fs::create_directory(place);

    if (absl::EndsWithIgnoreCase(uri, ".zip") || absl::EndsWithIgnoreCase(uri, ".jar")) {
      workspace_.run_or_fail("JA008", {{"unzip", "-q", "-o", archive, "-d", place}});
    } else {
      workspace_.run_or_fail("JA008", {{"tar", "-xf", archive, "-C", place}});
    }
  }

  // Most applications have no library, so a host without the client is not failed for one.
  void link_library(const std::string& uri, const fs::path& place) {
    bool is_folder = false;
    try {
      const std::optional<FileStatus> status = file_system_for(uri, workspace_)->status(uri);
      if (!status) {
        return;
      }
      is_folder = status->is_folder;
    } catch (const MissingProgram& error) {
      workspace_.log(fmt::format("going on without {}: {}", uri, error.what()));
      return;
    }

    fs::create_directories(place);
    if (!is_folder) {
      link_file(fetch(uri), place / fs::path(uri).filename());
      return;
    }
    for (const auto& entry : fs::directory_iterator(fetch(uri))) {
      link_file(entry.path(), place / entry.path().filename());
    }
  }

  static void link_file(const fs::path& file, const fs::path& link) {
    if (fs::is_regular_file(file) && !fs::exists(link)) {
      fs::create_symlink(file, link);
    }
  }

  Renderer& renderer_;
  StepWorkspace& workspace_;
  fs::path path_;
  std::vector<fs::path> secret_files_;
  int fetched_ = 0;
};

process::Command command_of(const plan::Invocation& invocation, Renderer& renderer,
                            const fs::path& folder) {
  // An action names its own files as programs, as it can under Oozie.
  const char* search_path = std::getenv("PATH");
  process::Command command{
      .environment = {fmt::format("PATH=.:{}",
                                  search_path != nullptr ? search_path : "/usr/bin:/bin"),
                      "PWD=" + folder.string()},
      .folder = folder};

  for (const plan::TextId word : invocation.words) {
    command.words.push_back(renderer.real(word));
  }

  // The plan's name for the working folder would no longer hold once the program left it.
  for (const plan::TextId entry : invocation.environment) {
    command.environment.push_back(
        absl::StrReplaceAll(renderer.real(entry), {{"/proc/self/cwd", folder.native()}}));
  }
  return command;
}

support::Properties read_captured(const fs::path& path) {
  constexpr std::uintmax_t max_bytes = 1 << 20;

  if (fs::exists(path) && fs::file_size(path) > max_bytes) {
    throw StepError(launcher_error,
                    fmt::format("gave over 1 MiB of output to capture, in {}", path.string()));
  }
  return support::parse_properties(support::read_file(path).value_or(""));
}

process::Mail::Attachment read_attachment(const std::string& uri, const fs::path& spare,
                                          StepWorkspace& workspace) {
  const fs::path file = file_system_for(uri, workspace)->fetch(uri, spare);

  const support::Descriptor content(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!content.is_open() || !fs::is_regular_file(file)) {
    throw StepError("EM007", fmt::format("cannot read the attachment `{}`", uri));
  }
  return {fs::path(uri).filename(), support::read_rest(content.number())};
}

}  // namespace

Renderer::Renderer(StepWorkspace& workspace, el::RunFacts facts, support::Properties secrets)
    : expressions_(workspace.context().plan().expressions),
      shown_facts_(std::move(facts)),
      moment_(workspace.context().attempt().run.moment) {
  shown_facts_.inspect_path = [this, &workspace](el::Function function, const std::string& uri) {
    if (!answers_.contains({function, uri})) {
      answers_.emplace(std::pair(function, uri), inspect_path(function, uri, workspace));
    }
    return answers_.at({function, uri});
  };

  real_facts_ = shown_facts_;
  workspace.context().redactor()->reveal_in(real_facts_);
  secrets.merge(real_facts_.arguments);
  real_facts_.arguments = std::move(secrets);
}

std::string Renderer::shown(plan::TextId text) {
  moment_.facts = &shown_facts_;
  return plan::render(expressions_, text, moment_);
}

std::string Renderer::real(plan::TextId text) {
  moment_.facts = &real_facts_;
  return plan::render(expressions_, text, moment_);
}

FileChange Renderer::change(const plan::FileOperation& operation) {
  moment_.facts = &real_facts_;
  FileChange change = render_change(expressions_, operation, moment_);

  // Hadoop fills in `${env.NAME}`, which keeps a secret off the command line.
  for (std::size_t index = 0; index < operation.settings.size(); ++index) {
    const plan::Property& setting = operation.settings[index];

    if (const std::string value = real(setting.value); value != shown(setting.value)) {
      const std::string variable = fmt::format("PWC_SETTING_{}", index + 1);
      change.client.environment.push_back(fmt::format("{}={}", variable, value));
      change.client.options[index] =
          fmt::format("-D{}=${{env.{}}}", expressions_.strings[setting.name], variable);
    }
  }
  return change;
}

void change_files(const FileChange& change, StepWorkspace& workspace) {
  workspace.set_command(describe(change));

  try {
    require_safe(change, workspace.context().mounts());

    if (drops_table(change, workspace.context().mounts())) {
      workspace.run_or_fail(
          "FS005", process::client_command(drop_call(workspace.context().plan(), change.path), {}));
    } else {
      file_system_for(change.path, workspace, change.client)->apply(change);
    }
  } catch (const std::invalid_argument& error) {
    refuse(change, error.what());
  } catch (const fs::filesystem_error& error) {
    const bool is_denied = error.code() == std::errc::permission_denied ||
                           error.code() == std::errc::operation_not_permitted;
    throw StepError(is_denied ? "FS014" : failure_code(change.kind), error.what());
  }
}

support::Properties invoke(const plan::Invocation& invocation, Renderer& renderer,
                           StepWorkspace& workspace) {
  using Capture = plan::Invocation::Capture;

  std::vector<std::string> shown;
  for (const plan::TextId word : invocation.words) {
    shown.push_back(renderer.shown(word));
  }
  workspace.set_command(support::quote_words(shown));

  WorkingFolder folder(renderer, workspace);
  for (const plan::WorkFile& file : invocation.files) {
    folder.lay(file);
  }
  folder.prepare();

  const process::Command command = command_of(invocation, renderer, folder.path());

  fs::path captured = folder.path() / plan::Invocation::captured_file;
  support::Descriptor output;
  if (invocation.capture == Capture::StandardOutput) {
    captured = workspace.folder() / "output";
    output = process::create_file(captured, O_TRUNC, 0600);
  }

  const support::Descriptor input = folder.open_input(invocation.files);

  workspace.log_command(support::quote_words(shown));
  const int status = workspace.run(command, {.input = input.number(), .output = output.number()});
  if (output.is_open()) {
    workspace.copy_to_log(captured);
  }

  if (status != 0) {
    throw ProgramFailed(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                        process::describe_exit(status));
  }

  for (const plan::WorkFile& file : invocation.files) {
    folder.publish(file);
  }
  return invocation.capture == Capture::Nothing ? support::Properties() : read_captured(captured);
}

void send_mail(const plan::Mail& mail, Renderer& renderer, StepWorkspace& workspace) {
  process::Mail message{
      .to = split_list(renderer.shown(mail.to)),
      .cc = split_list(renderer.shown(mail.cc)),
      .bcc = split_list(renderer.shown(mail.bcc)),
      .subject = std::string(support::trimmed(renderer.shown(mail.subject))),
      .body = std::string(support::trimmed(renderer.real(mail.body))),
      .content_type = std::string(support::trimmed(renderer.shown(mail.content_type)))};
  if (message.to.empty()) {
    throw StepError("EM001", "its mail has no address in `<to>`");
  }
  if (!message.is_addressed()) {
    throw StepError("EM004", "its mail has an address with a control character");
  }

  // Oozie reads the attachments while it sends, so one that is missing has the same code.
  try {
    for (const std::string& uri : split_list(renderer.real(mail.attachments))) {
      const fs::path spare = workspace.folder() / std::to_string(message.attachments.size());
      message.attachments.push_back(read_attachment(uri, spare, workspace));
    }

    workspace.run_or_fail("EM007", {process::sendmail_words(workspace.context().plan(), message)},
                          process::compose(message));
  } catch (const StepError& error) {
    throw StepError("EM007", error.what());
  }
}

std::vector<std::string> split_list(const std::string& list) {
  std::vector<std::string> items = absl::StrSplit(list, ',', absl::SkipWhitespace());
  for (std::string& item : items) {
    absl::StripAsciiWhitespace(&item);
  }
  return items;
}

}  // namespace pwc::workflow
