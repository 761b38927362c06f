// An outline says where one file writes its names. It is read from the text alone, when an editor
// asks, so a half-typed file has one too.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/source/location.h"

namespace pwc::ir {

struct Name {
  enum class Kind : std::uint8_t {
    // These are Oozie's. An input is a `<data-in>`, and an output a `<data-out>`.
    Property,
    Dataset,
    Input,
    Output,
    Node,

    Variable,
    Function,
    Product,

    // An included file shares its names with the one that includes it.
    Path,
    Include
  };

  Kind kind = Kind::Variable;
  std::string text;
  source::Location place;

  // This is the whole definition, if the name is defined or set here.
  source::Location definition;

  // The name means the same throughout its scope. Without one, it reaches other files.
  source::Location scope;

  bool is_definition() const { return definition.has_place(); }
};

struct Outline {
  std::vector<Name> names;

  // Each list holds some of a job's needs or products, as a `require` or a `<data-out>` does.
  std::vector<source::Location> lists;

  // These are the parts of PBC's strings that lie outside interpolations.
  std::vector<source::Location> literals;

  // No comment can start within these, as in a heredoc or a tag.
  std::vector<source::Location> verbatim;
};

struct Word {
  Name::Kind kind = Name::Kind::Function;
  std::string text;
  std::string detail;
};

// An expectation says what can be written at a place.
struct Expectation {
  // This much of it has been typed.
  source::Location typed;

  // The project's names of these kinds fit.
  std::vector<Name::Kind> kinds;

  // These words fit as well.
  std::vector<Word> words;

  bool needs_quotes = false;
};

// The end counts, since a cursor that stands just after a name is on it.
inline bool holds(source::Location outer, source::Location inner) {
  return outer.has_place() && outer.file == inner.file && outer.begin <= inner.begin &&
         inner.end <= outer.end;
}

}  // namespace pwc::ir
