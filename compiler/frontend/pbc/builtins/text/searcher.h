// Constant strings are searched here, by Oniguruma or for a literal.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/builtins/text/strings.h"

namespace pwc::frontend::pbc::strings {

// The whole match comes first, and then each group that took part.
using Groups = std::vector<std::optional<Extent>>;

struct NamedGroup {
  std::string name;

  // Several groups can have one name.
  std::vector<int> numbers;
};

// Of the groups of a name, the last that took part counts. An unknown name raises IndexError.
std::size_t group_number(Machine& machine, const std::vector<NamedGroup>& names,
                         const Groups& groups, std::string_view name);

// The next search starts here, so that an empty match is not found again.
std::size_t position_after(std::string_view subject, Extent match);

class Searcher {
 public:
  // These options are Ruby's.
  static constexpr int ignore_case = 1;
  static constexpr int extended = 2;
  static constexpr int multiline = 4;

  // In the place of options, this says that the source is a string to be found as it is.
  static constexpr int literal = -1;

  // A faulty source raises RegexpError.
  Searcher(Machine& machine, std::string_view source, int options);

  // These find the first match that starts at `from` or later, the last at `from` or earlier, and
  // the one that starts exactly at `at`.
  std::optional<Groups> forward(std::string_view subject, std::size_t from) const;
  std::optional<Groups> backward(std::string_view subject, std::size_t from) const;
  std::optional<Groups> anchored(std::string_view subject, std::size_t at) const;

  // The names come in the order in which they are written.
  std::vector<NamedGroup> names() const;

 private:
  friend struct RegexpCache;
  struct Program;

  enum class Direction : std::uint8_t { Forward, Backward, Anchored };

  static std::shared_ptr<Program> compile(Machine& machine, std::string_view source, int options);

  std::optional<Groups> literal_at(std::size_t position) const;
  std::optional<Groups> run(std::string_view subject, std::size_t from, Direction direction) const;
  int attempt(std::string_view subject, std::size_t from, Direction direction,
              std::int64_t retries) const;

  Machine& machine_;

  // Only one of these two is in use.
  std::shared_ptr<Program> program_;
  std::string needle_;
};

}  // namespace pwc::frontend::pbc::strings
