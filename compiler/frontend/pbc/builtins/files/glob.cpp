#include "compiler/frontend/pbc/builtins/files/glob.h"

#include <algorithm>
#include <clocale>
#include <optional>

#include <fnmatch.h>

#include "compiler/frontend/pbc/builtins/files/marked_text.h"
#include "compiler/frontend/pbc/builtins/files/project_paths.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "runtime/support/text.h"

namespace pwc::frontend::pbc::files {
namespace {
namespace patterns {

constexpr std::size_t nowhere = std::string_view::npos;

// The C library takes a `?` for one character only in a locale of UTF-8.
bool matches_name(Machine& machine, const std::string& pattern, const std::string& name,
                  std::int64_t flags) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  machine.spend(2 + std::ssize(pattern) * std::ssize(name) / Budget::copied_bytes_per_step);

  const int options = ((flags & match_flags::no_escape) != 0 ? FNM_NOESCAPE : 0) |
                      ((flags & match_flags::dot_match) != 0 ? 0 : FNM_PERIOD) |
                      ((flags & match_flags::case_fold) != 0 ? FNM_CASEFOLD : 0);

  const locale_t before = uselocale(utf8);
  const bool is_match = fnmatch(pattern.c_str(), name.c_str(), options) == 0;
  uselocale(before);
  return is_match;
}

// The result is the first of `wanted` that is neither escaped nor within further braces.
std::size_t find_outside_braces(std::string_view pattern, std::string_view wanted,
                                std::int64_t flags, std::size_t from = 0) {
  int depth = 0;

  for (std::size_t index = from; index < pattern.size(); ++index) {
    const char byte = pattern[index];
    if (depth == 0 && wanted.find(byte) != nowhere) {
      return index;
    }

    if (byte == '\\' && (flags & match_flags::no_escape) == 0) {
      ++index;
    } else if (byte == '{') {
      ++depth;
    } else if (byte == '}' && depth > 0) {
      --depth;
    }
  }
  return nowhere;
}

// Each choice in turn takes the place of the braces that start at `open`. Braces that are never
// closed give none.
std::vector<std::string> choices_of(Machine& machine, std::string_view pattern, std::size_t open,
                                    std::int64_t flags) {
  const std::size_t close = find_outside_braces(pattern, "}", flags, open + 1);
  std::vector<std::string> choices;

  for (std::size_t end = open; close != nowhere && end != close;) {
    const std::size_t begin = end + 1;
    end = find_outside_braces(pattern, ",}", flags, begin);

    machine.spend(4 + std::ssize(pattern));
    choices.emplace_back(pattern.substr(0, open))
        .append(pattern.substr(begin, end - begin))
        .append(pattern.substr(close + 1));
  }
  return choices;
}

bool matches_path(Machine& machine, std::string_view pattern, std::string_view path,
                  std::int64_t flags) {
  const Machine::NestingLevel level(machine);
  const bool is_last_name = path.find('/') == nowhere;

  std::string_view other_names = path;
  const std::string name(support::take_until(other_names, "/"));

  if (pattern.starts_with("**/")) {
    return matches_path(machine, pattern.substr(3), path, flags) ||
           (!is_last_name && matches_name(machine, "*", name, flags) &&
            matches_path(machine, pattern, other_names, flags));
  }

  const bool is_last_part = pattern.find('/') == nowhere;
  const std::string part(support::take_until(pattern, "/"));
  return is_last_part == is_last_name && matches_name(machine, part, name, flags) &&
         (is_last_part || matches_path(machine, pattern, other_names, flags));
}

// The receiver is the pattern, and the arguments are the flags and the names.
Value plain_select(Call& call) {
  const std::string& pattern = strings::self_string(call);
  std::vector<Value> selected;

  for (std::size_t index = 1; index < call.size(); ++index) {
    if (matches_name(call.machine, pattern, call.string(index), call.integer(0))) {
      selected.push_back(call[index]);
    }
  }
  return call.machine.array(std::move(selected));
}

// A folder comes just before what it holds.
bool is_walked_before(const std::string& left, const std::string& right) {
  const auto rank = [](unsigned char byte) { return byte == '/' ? 0 : byte; };
  return std::ranges::lexicographical_compare(left, right, {}, rank, rank);
}

class Search {
 public:
  // Ruby ignores FNM_CASEFOLD in a search.
  Search(Machine& machine, const ir::Text& pattern, const Value& base, std::int64_t flags)
      : machine_(machine),
        marked_(machine, pattern, "/*?[]{},\\"),
        base_(base),
        flags_(flags & ~match_flags::case_fold) {}

  std::vector<std::string> run() {
    start(marked_.bytes());
    return std::move(found_);
  }

 private:
  // A position is a folder that the search has reached.
  struct Position {
    Target folder;

    // This is the folder's path as the results start with it.
    std::string prefix;

    // Only the first wildcard of a pattern can match `.`.
    bool lists_dot = true;
  };

  void start(std::string_view pattern) {
    const Machine::NestingLevel level(machine_);

    if (pattern.starts_with('{')) {
      for (const std::string& choice : choices_of(machine_, pattern, 0, flags_)) {
        start(choice);
      }
      return;
    }

    // The root's own path is no pattern, whatever characters it has.
    std::string_view rest = pattern;
    Position at{take_start(machine_, marked_, rest), std::string(pattern.data(), rest.data())};

    if (!base_.is_nil() && !pattern.starts_with('/')) {
      at.folder = find_target(machine_, path_string(machine_, base_).text);
    }
    if (at.folder.is_folder()) {
      search(at, rest);
    }
  }

  void search(const Position& at, std::string_view pattern) {
    const Machine::NestingLevel level(machine_);
    const std::size_t slash = find_outside_braces(pattern, "/", flags_);
    const std::string_view part = pattern.substr(0, slash);

    if (pattern.empty()) {
      add(at.prefix);
    } else if (part == "**" && slash != nowhere) {
      search_all_below(at, pattern.substr(slash + 1));
    } else if (const std::size_t open = find_outside_braces(part, "{", flags_); open != nowhere) {
      for (const std::string& choice : choices_of(machine_, pattern, open, flags_)) {
        search(at, choice);
      }
    } else {
      search_names(at, part,
                   slash != nowhere ? std::optional(pattern.substr(slash + 1)) : std::nullopt);
    }
  }

  void search_names(const Position& at, std::string_view part,
                    std::optional<std::string_view> rest) {
    const bool is_wild = find_outside_braces(part, "*?[", flags_) != nowhere;

    for (const std::string& name : is_wild ? names_like(at, part) : names_equal_to(at, part)) {
      Target target =
          find_in(machine_, at.folder, name, rest ? source::Links::Follow : source::Links::Keep);

      if (!rest && target.exists()) {
        add(at.prefix + name);
      } else if (rest && target.is_folder()) {
        search({std::move(target), at.prefix + name + "/", at.lists_dot && !is_wild}, *rest);
      }
    }
  }

  // All that is found after a `**` is in the order of one walk, and stands once.
  void search_all_below(Position at, std::string_view pattern) {
    const std::ptrdiff_t first = std::ssize(found_);
    at.lists_dot &= (flags_ & match_flags::dot_match) != 0;
    descend(at, pattern);

    machine_.spend(std::ssize(found_) - first);
    std::sort(found_.begin() + first, found_.end(), is_walked_before);
    found_.erase(std::unique(found_.begin() + first, found_.end()), found_.end());
  }

  // A link to a folder is not followed.
  void descend(const Position& at, std::string_view pattern) {
    const Machine::NestingLevel level(machine_);
    search(at, pattern);

    for (const std::string& name : names_in(machine_, at.folder)) {
      Target target = find_in(machine_, at.folder, name, source::Links::Keep);
      if (target.is_folder() && matches_name(machine_, "*", name, flags_)) {
        descend({std::move(target), at.prefix + name + "/", false}, pattern);
      }
    }
  }

  std::vector<std::string> names_equal_to(const Position& at, std::string_view part) {
    std::string plain;
    for (std::size_t index = 0; index < part.size(); ++index) {
      const bool escapes = part[index] == '\\' && (flags_ & match_flags::no_escape) == 0;
      plain += part[escapes && index + 1 < part.size() ? ++index : index];
    }

    const std::optional<std::string> name =
        pinned_name(machine_, at.folder, marked_.restored(plain));
    return name ? std::vector{*name} : std::vector<std::string>();
  }

  std::vector<std::string> names_like(const Position& at, std::string_view part) {
    std::vector<std::string> names = names_in(machine_, at.folder);
    if (at.lists_dot) {
      names.insert(std::ranges::lower_bound(names, "."), ".");
    }

    if (marked_.has_mark(part)) {
      return selected_by_date(marked_.restored(part), names);
    }

    const std::string pattern(part);
    std::erase_if(names, [&](const std::string& name) {
      return !matches_name(machine_, pattern, name, flags_);
    });
    return names;
  }

  // The file is evaluated once for each selection that some date gives.
  std::vector<std::string> selected_by_date(const ir::Text& pattern,
                                            const std::vector<std::string>& names) {
    std::vector<Value> arguments{flags_};
    for (const std::string& name : names) {
      arguments.emplace_back(machine_.string(name));
    }

    const Value selected = strings::lifted(machine_, plain_select, Trait::Pure,
                                           machine_.string(pattern), std::move(arguments));
    std::vector<std::string> pinned;
    for (const Value& name : selected.as<Array>()->items(machine_)) {
      pinned.push_back(expect_word(machine_, name));
    }
    return pinned;
  }

  void add(std::string path) {
    if (!path.empty()) {
      machine_.reserve_elements(found_.size() + 1, 2);
      machine_.reserve_bytes(path.size(), path.size());
      found_.push_back(std::move(path));
    }
  }

  Machine& machine_;
  MarkedText marked_;
  Value base_;
  std::int64_t flags_;
  std::vector<std::string> found_;
};

}  // namespace patterns
}  // namespace

bool matches_pattern(Machine& machine, const std::string& pattern, const std::string& path,
                     std::int64_t flags) {
  const Machine::NestingLevel level(machine);

  const std::size_t open = patterns::find_outside_braces(pattern, "{", flags);
  if ((flags & match_flags::braces) != 0 && open != patterns::nowhere) {
    return std::ranges::any_of(
        patterns::choices_of(machine, pattern, open, flags),
        [&](const std::string& choice) { return matches_pattern(machine, choice, path, flags); });
  }

  return (flags & match_flags::path_name) != 0
             ? patterns::matches_path(machine, pattern, path, flags)
             : patterns::matches_name(machine, pattern, path, flags);
}

std::vector<std::string> glob(Machine& machine, const ir::Text& pattern, const Value& base,
                              std::int64_t flags) {
  return patterns::Search(machine, pattern, base, flags).run();
}

}  // namespace pwc::frontend::pbc::files
