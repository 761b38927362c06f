#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/builtins/formats/document.h"

namespace pwc::frontend::pbc::formats {

struct Syntax {
  // The name tells this way of parsing from all others.
  std::string name;

  // A hole that may print one of these characters is pinned.
  std::string special;

  std::function<Document(const DataText&)> parse;
};

struct ReadOptions {
  bool symbolizes_names = false;
  bool freezes = false;
  bool makes_open_structs = false;

  // Psych's safe loading allows only these.
  struct Permitted {
    std::vector<std::string> classes;
    std::vector<std::string> symbols;
    bool aliases = false;
  };

  std::optional<Permitted> permitted;
};

// A reader makes Ruby's values from a document. The text of a file is parsed once a project.
class DocumentReader {
 public:
  DocumentReader(Machine& machine, const String& string, const Syntax& syntax);

  // So many roots come before the mistake, if there is one.
  std::size_t size() const { return document_->roots.size(); }

  // The message of the exception starts with `lead`.
  void raise_any_mistake(const ir::Text& lead = {}) const;

  Value value(std::size_t root, const ReadOptions& options) const;

 private:
  std::shared_ptr<const Document> parsed(const Syntax& syntax) const;

  Machine& machine_;
  DataText text_;
  std::shared_ptr<const Document> document_;
};

}  // namespace pwc::frontend::pbc::formats
