// Searches in constant strings, by Oniguruma or for a literal.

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

// The whole match, then each group that took part.
using Groups = std::vector<std::optional<Extent>>;

struct NamedGroup {
  std::string name;

  // Several groups can have one name.
  std::vector<int> numbers;
};

// The number of the last group of a name that took part. Raises IndexError for an unknown name.
std::size_t group_number(Machine& machine, const std::vector<NamedGroup>& names,
                         const Groups& groups, std::string_view name);

// Where to search after a match, so that an empty one is not found again.
std::size_t position_after(std::string_view subject, Extent match);

class Searcher {
 public:
  // Ruby's options.
  static constexpr int ignore_case = 1;
  static constexpr int extended = 2;
  static constexpr int multiline = 4;

  // In the place of options: the source is a string to be found as it is.
  static constexpr int literal = -1;

  // Raises RegexpError.
  Searcher(Machine& machine, std::string_view source, int options);

  // The first match that starts at `from` or later, the last at `from` or earlier, and the one at.
  std::optional<Groups> forward(std::string_view subject, std::size_t from) const;
  std::optional<Groups> backward(std::string_view subject, std::size_t from) const;
  std::optional<Groups> anchored(std::string_view subject, std::size_t at) const;

  // In the order in which they are written.
  std::vector<NamedGroup> names() const;

 private:
  struct Program;

  enum class Direction : std::uint8_t { Forward, Backward, Anchored };

  static std::shared_ptr<Program> compile(Machine& machine, std::string_view source, int options);

  std::optional<Groups> literal_at(std::size_t position) const;
  std::optional<Groups> run(std::string_view subject, std::size_t from, Direction direction) const;
  int attempt(std::string_view subject, std::size_t from, Direction direction,
              std::int64_t retries) const;

  Machine& machine_;

  // One of the two.
  std::shared_ptr<Program> program_;
  std::string needle_;
};

}  // namespace pwc::frontend::pbc::strings
