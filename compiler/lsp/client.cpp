#include "compiler/lsp/client.h"

#include <algorithm>
#include <map>
#include <utility>

#include <absl/strings/str_replace.h>

#include "runtime/support/utf8.h"

namespace pwc::lsp {
namespace {

// This is the protocol's `MessageType` of an error.
constexpr int error_message = 1;

}  // namespace

Capabilities Capabilities::read(const Json& declared) {
  const auto has = [&](std::initializer_list<const char*> names) {
    return member(declared, names) == true;
  };
  const Json& formats = member(declared, {"textDocument", "hover", "contentFormat"});

  return {
      .takes_related_information =
          has({"textDocument", "publishDiagnostics", "relatedInformation"}),
      .takes_markdown = std::find(formats.begin(), formats.end(), "markdown") != formats.end(),
      .takes_code_actions =
          member(declared, {"textDocument", "codeAction", "codeActionLiteralSupport"}).is_object(),
      .takes_versioned_edits = has({"workspace", "workspaceEdit", "documentChanges"}),
      .prepares_renames = has({"textDocument", "rename", "prepareSupport"}),
      .watches_files = has({"workspace", "didChangeWatchedFiles", "dynamicRegistration"})};
}

Client::Client(Write write, source::SharedFileSystem file_system)
    : uris(std::move(file_system)), write_(std::move(write)) {}

void Client::send(Json message) const {
  message["jsonrpc"] = "2.0";
  write_(framed(message.dump(-1, ' ', false, Json::error_handler_t::replace)));
}

void Client::respond(const Json& id, Json result) const {
  send({{"id", id}, {"result", std::move(result)}});
}

void Client::refuse(const Json& id, const ResponseError& error) const {
  send({{"id", id}, {"error", {{"code", error.code()}, {"message", error.what()}}}});
}

void Client::notify(std::string_view method, Json params) const {
  send({{"method", method}, {"params", std::move(params)}});
}

void Client::request(std::string_view method, Json params) {
  send({{"id", "pwc-" + std::to_string(++request_count_)},
        {"method", method},
        {"params", std::move(params)}});
}

void Client::show_error(const std::string& message) const {
  notify("window/showMessage", {{"type", error_message}, {"message", "pwc: " + message}});
}

void Client::log_error(const std::string& message) const {
  notify("window/logMessage", {{"type", error_message}, {"message", message}});
}

const Document* Client::document_of(const std::filesystem::path& path) {
  const auto found = documents.find(uris.real_path(path));
  return found != documents.end() ? &found->second : nullptr;
}

std::string Client::uri_of(const std::filesystem::path& path) {
  const Document* document = document_of(path);
  return document != nullptr ? document->uri : uris.uri_of(uris.real_path(path));
}

// An editor takes the mark off a file that it loads. If it has sent one, that is a character.
bool Client::counts_byte_order_mark(const source::File& file) {
  const Document* document = document_of(file.path);
  return document != nullptr && document->text.starts_with(support::byte_order_mark);
}

source::Location Client::place_of(const source::File& file, Range range) {
  const auto offset_of = [&](Position position) {
    if (position.line >= file.line_starts.size()) {
      return static_cast<std::uint32_t>(file.text.size());
    }
    if (position.line == 0 && position.character > 0 && counts_byte_order_mark(file)) {
      --position.character;
    }
    return file.line_starts[position.line] + static_cast<std::uint32_t>(bytes_before(
                                                 file.line(position.line + 1), position.character));
  };
  return {file.id, offset_of(range.start), offset_of(range.end)};
}

Range Client::range_of(const source::File& file, source::Location place) {
  const auto position_of = [&](std::uint32_t offset) {
    const auto start = std::ranges::upper_bound(file.line_starts, offset) - 1;
    const auto line = static_cast<std::uint32_t>(start - file.line_starts.begin());
    const std::uint32_t mark = line == 0 && counts_byte_order_mark(file) ? 1 : 0;

    return Position{line,
                    mark + utf16_size(std::string_view(file.text).substr(*start, offset - *start))};
  };
  return {position_of(place.begin), position_of(std::max(place.begin, place.end))};
}

Json Client::location_of(const source::Files& files, source::Location place) {
  const source::File& file = files[place.file];
  return {{"uri", uri_of(file.path)}, {"range", range_of(file, place)}};
}

// A new line ends as the file's first one does.
Json Client::text_edit(const source::Files& files, const source::Edit& edit) {
  const source::File& file = files[edit.location.file];
  std::string text = edit.replacement;

  if (text.find('\n') != std::string::npos) {
    const std::string saved = files.read_bytes(file.path).value_or("");
    if (saved.substr(0, saved.find('\n')).ends_with('\r')) {
      absl::StrReplaceAll({{"\n", "\r\n"}}, &text);
    }
  }
  return {{"range", range_of(file, edit.location)}, {"newText", std::move(text)}};
}

Json Client::workspace_edit(const source::Files& files, std::vector<source::Edit> edits) {
  std::ranges::sort(edits);
  edits.erase(std::unique(edits.begin(), edits.end()), edits.end());

  std::map<std::filesystem::path, Json> by_file;
  for (const source::Edit& edit : edits) {
    by_file[files[edit.location.file].path].push_back(text_edit(files, edit));
  }

  Json changes = capabilities.takes_versioned_edits ? Json::array() : Json::object();
  for (auto& [path, list] : by_file) {
    if (!capabilities.takes_versioned_edits) {
      changes[uri_of(path)] = std::move(list);
      continue;
    }

    const Document* document = document_of(path);
    const Json version =
        document != nullptr && document->version ? Json(*document->version) : Json();
    changes.push_back({{"textDocument", {{"uri", uri_of(path)}, {"version", version}}},
                       {"edits", std::move(list)}});
  }
  return {{capabilities.takes_versioned_edits ? "documentChanges" : "changes", std::move(changes)}};
}

}  // namespace pwc::lsp
