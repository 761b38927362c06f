#include "compiler/lsp/server.h"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "compiler/lsp/features.h"
#include "compiler/lsp/findings.h"
#include "compiler/lsp/inbox.h"
#include "compiler/lsp/workspace.h"
#include "runtime/support/utf8.h"

namespace pwc::lsp {
namespace {

namespace fs = std::filesystem;

using Feature = Json (*)(const Request&);

// The end of the input counts as `exit`.
void read_messages(const Host& host, Inbox& inbox) {
  FrameReader frames;

  for (std::string bytes = host.read(); !bytes.empty(); bytes = host.read()) {
    frames.add(bytes);

    while (const std::optional<Frame> frame = frames.next()) {
      std::optional<Message> message = read_message(*frame);
      if (message && message->is_notification("exit")) {
        return;
      }
      if (message) {
        inbox.add(std::move(*message));
      }
    }
  }
}

Feature find_feature(std::string_view method) {
  const std::map<std::string_view, Feature> features{{"textDocument/declaration", declaration},
                                                     {"textDocument/definition", definition},
                                                     {"textDocument/references", references},
                                                     {"textDocument/completion", completion},
                                                     {"textDocument/hover", hover},
                                                     {"textDocument/codeAction", code_actions},
                                                     {"textDocument/prepareRename", prepare_rename},
                                                     {"textDocument/rename", rename}};

  const auto found = features.find(method);
  return found != features.end() ? found->second : nullptr;
}

Json server_capabilities(const Capabilities& client) {
  constexpr int incremental = 2;

  return {
      {"positionEncoding", "utf-16"},
      {"textDocumentSync", {{"openClose", true}, {"change", incremental}, {"save", true}}},
      {"declarationProvider", true},
      {"definitionProvider", true},
      {"referencesProvider", true},
      {"hoverProvider", true},
      {"completionProvider", {{"triggerCharacters", {"{", "\"", "'", ":", "."}}}},
      {"codeActionProvider", client.takes_code_actions
                                 ? Json{{"codeActionKinds", Json::array({"quickfix"})}}
                                 : Json(true)},
      {"executeCommandProvider", {{"commands", Json::array({fix_command})}}},
      {"renameProvider", client.prepares_renames ? Json{{"prepareProvider", true}} : Json(true)},
      {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}}};
}

std::optional<std::int64_t> version_in(const Json& params) {
  const Json& version = member(params, {"textDocument", "version"});
  return version.is_number_integer() ? std::optional(version.get<std::int64_t>()) : std::nullopt;
}

// Git and the runtime write often, and nothing that a source reads.
bool is_in_state_folder(const fs::path& path) {
  return std::ranges::any_of(path,
                             [](const fs::path& name) { return name == ".git" || name == ".pwc"; });
}

// All of the server's state belongs to the one thread that takes from the inbox.
class Server {
 public:
  Server(const Host& host, Inbox& inbox)
      : inbox_(inbox),
        client_(host.write, host.file_system),
        workspace_(host, client_.documents, inbox),
        publisher_(client_, workspace_) {}

  bool run() {
    for (;;) {
      // Edits that have come already are compiled together.
      if (state_ == State::Running && !inbox_.has_message()) {
        workspace_.compile_next();
      }

      const std::optional<Message> message = inbox_.take();
      if (message && message->is_notification("exit")) {
        return state_ == State::ShutDown;
      }

      try {
        message ? handle(*message) : finish_compilation();
      } catch (const ResponseError& error) {
        fail(message, error);
      } catch (const std::exception& error) {
        fail(message, {ErrorCode::InternalError, error.what()});
      }
    }
  }

 private:
  enum class State : std::uint8_t { New, Running, ShutDown };

  void handle(const Message& message) {
    if (message.error) {
      client_.refuse(*message.id, *message.error);
    } else if (message.id) {
      client_.respond(*message.id, answer(message));
    } else if (state_ == State::Running) {
      take_notice(message.method, message.params);
    }
  }

  void fail(const std::optional<Message>& message, const ResponseError& error) const {
    if (message && message->id) {
      client_.refuse(*message->id, error);
    } else {
      client_.log_error(
          fmt::format("{}: {}", message ? message->method : "findings", error.what()));
    }
  }

  void finish_compilation() {
    if (const Project* project = workspace_.finish_compilation()) {
      publisher_.publish(*project);
    }
    workspace_.free_last_analysis();
  }

  // Requests.

  Json answer(const Message& request) {
    if (state_ == State::ShutDown) {
      throw ResponseError(ErrorCode::InvalidRequest, "the server has been shut down");
    }
    if (request.method == "initialize") {
      return initialize(request.params);
    }
    if (state_ == State::New) {
      throw ResponseError(ErrorCode::ServerNotInitialized, "`initialize` must come first");
    }

    if (request.method == "shutdown") {
      workspace_.stop();
      state_ = State::ShutDown;
      return nullptr;
    }
    if (request.method == "workspace/executeCommand") {
      return execute_command(request);
    }
    if (const Feature feature = find_feature(request.method)) {
      return call(feature, *request.id, request.params);
    }
    throw ResponseError(
        ErrorCode::MethodNotFound,
        fmt::format("there is no method `{}`", support::shortened(request.method, 100)));
  }

  Json initialize(const Json& params) {
    if (state_ != State::New) {
      throw ResponseError(ErrorCode::InvalidRequest, "`initialize` can be sent only once");
    }
    client_.capabilities = Capabilities::read(member(params, {"capabilities"}));

    for (const Json& folder : member(params, {"workspaceFolders"})) {
      add_folder(member(folder, {"uri"}));
    }
    if (workspace_.folders.empty()) {
      add_folder(member(params, {"rootUri"}));
    }
    if (const Json& path = member(params, {"rootPath"});
        workspace_.folders.empty() && path.is_string()) {
      add_folder(client_.uris.uri_of(path.get<std::string>()));
    }

    workspace_.search_folders();
    state_ = State::Running;
    return {{"capabilities", server_capabilities(client_.capabilities)},
            {"serverInfo", {{"name", "pwc"}, {"version", PWC_VERSION}}}};
  }

  Json execute_command(const Message& request) {
    const Json& arguments = array_member(request.params, {"arguments"});
    if (string_member(request.params, {"command"}) != fix_command || arguments.size() != 1) {
      throw ResponseError(ErrorCode::InvalidParams,
                          fmt::format("the only command is `{}`, with one argument", fix_command));
    }
    return call(apply_fix, *request.id, arguments.front());
  }

  Json call(Feature feature, const Json& id, const Json& params) {
    const std::optional<fs::path> path = path_in(params);
    const bool is_selection = feature == code_actions || feature == apply_fix;
    const Position cursor = is_selection ? Position() : read_position(member(params, {"position"}));
    const Range range =
        is_selection ? read_range(member(params, {"range"})) : Range{cursor, cursor};

    Project* project = path ? workspace_.project_of(*path) : nullptr;
    if (project != nullptr) {
      make_current(*project, id);
    }
    if (project == nullptr || !project->analysis) {
      return nullptr;
    }

    Analysis& analysis = *project->analysis;
    const auto try_edits = [&](const std::vector<source::Edit>& edits) {
      return workspace_.try_edits(*project, edits);
    };
    return feature(
        {params, client_, analysis, client_.place_of(analysis.file_at(*path), range), try_edits});
  }

  void make_current(Project& project, const Json& request_id) {
    while (!project.is_current()) {
      workspace_.compile_first(project);
      if (!inbox_.await_compilation(request_id)) {
        throw ResponseError(ErrorCode::RequestCancelled, "the request was cancelled");
      }
      finish_compilation();
    }
  }

  // Notifications.

  void take_notice(const std::string& method, const Json& params) {
    if (method == "textDocument/didChange") {
      change_document(params);
    } else if (method == "textDocument/didOpen") {
      open_document(params);
    } else if (method == "textDocument/didClose") {
      close_document(params);
    } else if (method == "textDocument/didSave") {
      save_document(params);
    } else if (method == "workspace/didChangeWatchedFiles") {
      change_files(array_member(params, {"changes"}));
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      change_folders(member(params, {"event"}));
    } else if (method == "initialized" && client_.capabilities.watches_files) {
      watch_files();
    }
  }

  // PBC may read a file of any name.
  void watch_files() {
    const Json registration{
        {"id", "files"},
        {"method", "workspace/didChangeWatchedFiles"},
        {"registerOptions", {{"watchers", Json::array({{{"globPattern", "**/*"}}})}}}};
    client_.request("client/registerCapability", {{"registrations", Json::array({registration})}});
  }

  void open_document(const Json& params) {
    const std::string& uri = string_member(params, {"textDocument", "uri"});
    const std::string& text = string_member(params, {"textDocument", "text"});

    if (uri.starts_with("untitled:") && !path_in(params)) {
      add_untitled(uri, member(params, {"textDocument", "languageId"}));
    }
    if (const std::optional<fs::path> path = path_in(params)) {
      client_.documents[*path] = {uri, version_in(params), text};
      update_projects({*path}, Change::Edit);
    }
  }

  // A buffer that has no file yet joins the first folder, under a name that tells its language.
  void add_untitled(const std::string& uri, const Json& language) {
    if (language == "pbc" || language == "xml" || language == "properties") {
      const fs::path folder = workspace_.folders.empty() ? "/" : *workspace_.folders.begin();
      untitled_[uri] = folder / fmt::format("untitled-buffer-{}.{}", untitled_.size() + 1,
                                            language.get<std::string>());
    }
  }

  void change_document(const Json& params) {
    const std::optional<fs::path> path = path_in(params);
    const auto open = path ? client_.documents.find(*path) : client_.documents.end();
    if (open == client_.documents.end()) {
      return;
    }

    open->second.apply(array_member(params, {"contentChanges"}));
    open->second.version = version_in(params);

    workspace_.note_change(*path, Change::Edit);
    if (workspace_.project_of(*path) == nullptr) {
      publisher_.clear_orphans();
    }
  }

  void close_document(const Json& params) {
    if (const std::optional<fs::path> path = path_in(params)) {
      client_.documents.erase(*path);
      update_projects({*path}, Change::Edit);
    }
  }

  // A compilation sees all that has changed on the disk, also in a client that watches no files.
  void save_document(const Json& params) {
    if (const std::optional<fs::path> path = path_in(params)) {
      update_projects({*path}, Change::OnDisk);
    }
  }

  void change_files(const Json& changes) {
    Paths changed;
    for (const Json& change : changes) {
      const std::optional<fs::path> path = path_in_uri(string_member(change, {"uri"}));
      if (path && !is_in_state_folder(*path)) {
        changed.insert(client_.uris.real_path(*path));
      }
    }

    if (!changed.empty()) {
      update_projects(changed, Change::OnDisk);
    }
  }

  void change_folders(const Json& event) {
    for (const Json& folder : member(event, {"removed"})) {
      if (const std::optional<fs::path> path = path_in_uri(string_member(folder, {"uri"}))) {
        workspace_.folders.erase(client_.uris.add_folder(*path));
      }
    }
    for (const Json& folder : member(event, {"added"})) {
      add_folder(member(folder, {"uri"}));
    }

    workspace_.search_folders();
    publisher_.clear_orphans();
  }

  // A folder that comes or goes may take a pwc.toml with it, and only the folder is reported.
  void update_projects(const Paths& changed, Change change) {
    const auto may_change_roots = [](const fs::path& path) {
      return path.filename() == "pwc.toml" || !path.has_extension();
    };

    client_.uris.forget_links();
    if (std::ranges::any_of(changed, may_change_roots)) {
      workspace_.search_folders();
    } else {
      workspace_.update_projects();
    }

    for (const fs::path& path : changed) {
      workspace_.note_change(path, change);
    }
    publisher_.clear_orphans();
  }

  void add_folder(const Json& uri) {
    if (const auto path = uri.is_string() ? path_in_uri(uri.get<std::string>()) : std::nullopt) {
      workspace_.folders.insert(client_.uris.add_folder(*path));
    }
  }

  std::optional<fs::path> path_in(const Json& params) {
    const std::string& uri = string_member(params, {"textDocument", "uri"});
    if (const auto untitled = untitled_.find(uri); untitled != untitled_.end()) {
      return untitled->second;
    }

    const std::optional<fs::path> path = path_in_uri(uri);
    return path && path->has_filename() ? std::optional(client_.uris.add_file(*path))
                                        : std::nullopt;
  }

  Inbox& inbox_;
  Client client_;
  Workspace workspace_;
  Publisher publisher_;
  State state_ = State::New;

  // The key is the URI.
  std::map<std::string, fs::path> untitled_;
};

}  // namespace

bool serve(const Host& host) {
  Inbox inbox;
  const std::jthread reader([&] {
    read_messages(host, inbox);
    inbox.add({.method = "exit"});
  });

  return Server(host, inbox).run();
}

}  // namespace pwc::lsp
