// In these searches, the subject or the pattern may depend on the date.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/builtins/text/searcher.h"
#include "compiler/frontend/pbc/ruby/expression_map.h"

namespace pwc::frontend::pbc::strings {

// A pattern is a regular expression, or a string to be found as it is.
struct Pattern {
  // The source is frozen.
  String* source = nullptr;

  // The options are as `Searcher` takes them.
  int options = Searcher::literal;

  bool is_literal() const { return options == Searcher::literal; }

  // The trait says how a search for the pattern in `subject` is lifted.
  Trait trait_on(const ir::Text& subject) const;

  std::vector<NamedGroup> names(Machine& machine) const;
};

struct Regexp final : Object {
  explicit Regexp(Pattern its_pattern) : pattern(its_pattern) {}

  std::string_view class_name() const override { return "Regexp"; }

  Pattern pattern;
};

// A faulty source raises RegexpError.
Regexp& make_regexp(Machine& machine, const ir::Text& source, int options);

// Anything but a Regexp or a String raises TypeError.
Pattern expect_pattern(Machine& machine, const Value& value);

// The call is that of a plain function, whose first two arguments are the source and the options of
// a pattern.
Searcher searcher_of(const Call& call);

// The result is the string itself if it cannot change, or else a copy that cannot.
String& frozen(Machine& machine, String& string);

// A query says which match is wanted.
struct Query {
  // `Final` is the last of those that `gsub` would replace.
  enum class Kind : std::uint8_t { Forward, Backward, Anchored, Final };

  Kind kind = Kind::Forward;

  // The position is in bytes.
  std::size_t from = 0;
};

// Making one pins only that there is a match. Where it lies is pinned when that is first asked.
class MatchData final : public ObjectWithExpressions {
 public:
  MatchData(String& its_subject, Pattern its_pattern, Query query, std::optional<Groups> groups)
      : subject(its_subject), pattern(its_pattern), query_(query), groups_(std::move(groups)) {}

  std::string_view class_name() const override { return "MatchData"; }

  Value with_expressions(Machine& machine, const ExpressionMap& map) const override;

  const Groups& groups(Machine& machine);

  Extent whole(Machine& machine) { return *groups(machine).front(); }

  // The reference is a name, or an Integer that may count from the end. The result is empty if
  // there is no such number.
  std::optional<std::size_t> number_of(Machine& machine, const Value& reference);

  // The result is a String, or nil.
  Value group(Machine& machine, std::size_t number);

  std::vector<Value> captures(Machine& machine);

  // The subject is frozen.
  String& subject;

  Pattern pattern;

 private:
  Query query_;
  std::optional<Groups> groups_;
};

bool is_found(Machine& machine, String& subject, const Pattern& pattern, Query query = {});

// The search sets `$~`, and gives null if there is no match.
MatchData* search(Machine& machine, String& subject, const Pattern& pattern, Query query = {});

// The result is the match after `previous`, or the first, as `gsub` finds them. `$~` is left alone.
MatchData* search_after(Machine& machine, String& subject, const Pattern& pattern,
                        MatchData* previous);

// The match becomes `$~`.
void remember(Machine& machine, MatchData* match);

}  // namespace pwc::frontend::pbc::strings
