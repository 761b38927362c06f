// The client is the editor: what it can do, what it has open, and how it names files and places.

#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/lsp/documents.h"
#include "compiler/lsp/protocol.h"
#include "compiler/lsp/uris.h"
#include "compiler/source/edit.h"
#include "compiler/source/files.h"

namespace pwc::lsp {

struct Capabilities {
  bool takes_related_information = false;
  bool takes_markdown = false;
  bool takes_code_actions = false;
  bool takes_versioned_edits = false;
  bool prepares_renames = false;
  bool watches_files = false;

  static Capabilities read(const Json& declared);
};

class Client {
 public:
  using Write = std::function<void(std::string_view)>;

  Client(Write write, source::SharedFileSystem file_system);

  void respond(const Json& id, Json result) const;
  void refuse(const Json& id, const ResponseError& error) const;
  void notify(std::string_view method, Json params) const;

  // The server needs no answer to any of its requests.
  void request(std::string_view method, Json params);

  // The first is shown to the user, and the second goes to the editor's log.
  void show_error(const std::string& message) const;
  void log_error(const std::string& message) const;

  // The result is null unless the file is open.
  const Document* document_of(const std::filesystem::path& path);

  std::string uri_of(const std::filesystem::path& path);

  // A position outside the file stands for the nearest place in it.
  source::Location place_of(const source::File& file, Range range);

  Range range_of(const source::File& file, source::Location place);

  // These give the protocol's `Location` and `WorkspaceEdit`.
  Json location_of(const source::Files& files, source::Location place);
  Json workspace_edit(const source::Files& files, std::vector<source::Edit> edits);

  Capabilities capabilities;
  Documents documents;
  Uris uris;

 private:
  void send(Json message) const;
  bool counts_byte_order_mark(const source::File& file);
  Json text_edit(const source::Files& files, const source::Edit& edit);

  Write write_;
  int request_count_ = 0;
};

}  // namespace pwc::lsp
