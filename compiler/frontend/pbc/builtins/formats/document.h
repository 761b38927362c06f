// A document is parsed YAML or JSON. It has no Ruby objects in it, so all the evaluations of all
// the files of a project can share it, and each makes its own objects from it.

#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/builtins/formats/data_secrets.h"

namespace pwc::frontend::pbc::formats {

constexpr std::size_t most_nodes = 2'000'000;
constexpr std::size_t deepest_nesting = 1000;

struct Node {
  enum class Kind : std::uint8_t {
    Null,

    // The value, or the bits of a Float, are in `number`.
    Boolean,
    Integer,
    Float,

    // The value is in `text`.
    String,
    Symbol,
    Date,
    Time,
    MergeKey,

    // The type of this plain scalar depends on what its marks stand for.
    Untyped,

    // The `text` says why Ruby raises ArgumentError, or what pwc does not have.
    Invalid,
    Refused,

    // The `number` is the index of the anchor's node, or -1 if there is none.
    Alias,

    // So many nodes as `number` says follow, each with its own. Keys and values alternate. A
    // `text` says what pwc does not have.
    Sequence,
    Mapping
  };

  bool is_collection() const { return kind == Kind::Sequence || kind == Kind::Mapping; }

  Kind kind = Kind::Null;
  std::string text;
  std::int64_t number = 0;
  Extent extent;
  bool has_anchor = false;
};

struct Mistake {
  std::size_t offset = 0;
  std::string message;
  std::string help;

  // Ruby raises this class, with that message. There is none for one of pwc's limits.
  std::string_view exception;
  std::string exception_message;

  // The parser was within something that starts here.
  std::optional<std::size_t> context_offset;
  std::string context;
};

// Ruby reads a slip without a word, and it gets a warning.
struct Slip {
  const diagnostics::Rule* rule = nullptr;
  std::string message;
  std::string help;

  // A key that is repeated stands here first.
  std::optional<Extent> first;
};

struct Document {
  // Each of these two gives false, and sets the mistake, when a limit is passed.
  bool add(Node node);
  bool open(Node collection);

  void close();

  // Only the first few are kept.
  void add_slip(std::size_t node, const Slip& slip);

  // This finds the repeated keys and the secrets.
  void examine(const secrets::Names& names);

  std::vector<Node> nodes;

  // A stream of YAML may have any number of roots. These are whole, and come before the mistake.
  std::vector<std::size_t> roots;
  std::optional<Mistake> mistake;

  // The indexes of the collections that are being parsed are here, innermost last.
  std::vector<std::size_t> unfinished;

  // These go by the indexes of nodes.
  std::map<std::size_t, Slip> slips;
  std::map<std::size_t, Setting> secret_values;
};

}  // namespace pwc::frontend::pbc::formats
