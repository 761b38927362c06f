#include <algorithm>
#include <optional>
#include <vector>

#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace string_sets {

// A set is an argument of `tr`, `delete`, `squeeze` or `count`, such as "a-z_" or "^0-9".
class CharacterSet {
 public:
  CharacterSet(Machine& machine, std::string_view source, bool may_negate = true)
      : machine_(machine), is_negated_(may_negate && source.size() > 1 && source.front() == '^') {
    machine.reserve_elements(source.size(), source.size());

    const std::u32string codes = unicode::decode(source.substr(is_negated_ ? 1 : 0));
    machine.spend(std::ssize(codes) / 4);

    for (std::size_t at = 0; at < codes.size(); ++at) {
      at += codes[at] == '\\' && at + 1 < codes.size() ? 1 : 0;

      const char32_t first = codes[at];
      at += at + 2 < codes.size() && codes[at + 1] == '-' ? 2 : 0;
      add(first, codes[at]);
    }
  }

  bool is_negated() const { return is_negated_; }

  bool is_empty() const { return runs_.empty(); }

  bool contains(char32_t code) const { return index_of(code).has_value() != is_negated_; }

  // The index is the last place at which the character is listed.
  std::optional<std::size_t> index_of(char32_t code) const {
    machine_.spend(std::ssize(runs_) / 32);

    const auto covers = [&](const Run& run) { return run.first <= code && code <= run.last; };
    const auto run = std::find_if(runs_.rbegin(), runs_.rend(), covers);
    if (run == runs_.rend()) {
      return std::nullopt;
    }
    return run->index + (code - run->first);
  }

  // An index past the end gives the last character.
  char32_t at(std::size_t index) const {
    const Run& run = *(std::ranges::upper_bound(runs_, index, {}, &Run::index) - 1);
    return run.first + std::min<std::size_t>(index - run.index, run.last - run.first);
  }

 private:
  struct Run {
    char32_t first;
    char32_t last;
    std::size_t index;
  };

  void add(char32_t first, char32_t last) {
    if (first > last) {
      const std::string range =
          " \"" + support::to_utf8(first) + "-" + support::to_utf8(last) + "\"";
      machine_.raise("ArgumentError",
                     "invalid range" + (first < 0x80 ? range : "") + " in string transliteration");
    }

    runs_.push_back({first, last, size_});
    size_ += last - first + 1;
  }

  Machine& machine_;
  bool is_negated_;
  std::vector<Run> runs_;
  std::size_t size_ = 0;
};

// A character is selected if it is in every argument.
class Selection {
 public:
  explicit Selection(const Call& call) {
    for (std::size_t index = 0; index < call.size(); ++index) {
      sets_.emplace_back(call.machine, call.string(index));
    }
  }

  bool contains(char32_t code) const {
    return std::ranges::all_of(sets_, [&](const CharacterSet& set) { return set.contains(code); });
  }

 private:
  std::vector<CharacterSet> sets_;
};

std::u32string self_codes(const Call& call) {
  const std::string& string = self_string(call);
  call.machine.spend(std::ssize(string) * (1 + std::ssize(call.arguments)) / 16);
  return unicode::decode(string);
}

Value plain_count(Call& call) {
  const Selection selection(call);
  return std::ranges::count_if(self_codes(call),
                               [&](char32_t code) { return selection.contains(code); });
}

Value plain_delete(Call& call) {
  const Selection selection(call);

  std::string out;
  for (const char32_t code : self_codes(call)) {
    if (!selection.contains(code)) {
      out += support::to_utf8(code);
    }
  }
  return call.machine.string(std::move(out));
}

Value plain_squeeze(Call& call) {
  const Selection selection(call);
  const std::u32string codes = self_codes(call);

  std::string out;
  for (std::size_t at = 0; at < codes.size(); ++at) {
    if (at == 0 || codes[at] != codes[at - 1] || !selection.contains(codes[at])) {
      out += support::to_utf8(codes[at]);
    }
  }
  return call.machine.string(std::move(out));
}

Value plain_translate(Call& call) {
  const CharacterSet from(call.machine, call.string(0));
  const CharacterSet to(call.machine, call.string(1), false);
  const bool squeezes = call.name == "tr_s";

  constexpr char32_t no_character = 0x110000;
  char32_t last_translated = no_character;
  std::string out;

  for (const char32_t code : self_codes(call)) {
    if (!from.contains(code)) {
      out += support::to_utf8(code);
      last_translated = no_character;
    } else if (!to.is_empty()) {
      const char32_t translated = to.at(from.index_of(code).value_or(SIZE_MAX));
      if (!squeezes || last_translated != translated) {
        out += character_of(call.machine, translated);
      }
      last_translated = translated;
    }
  }
  return call.machine.string(std::move(out));
}

// The result is how many of the ten digits the first `count` arguments select, if that is the same
// on all days.
std::optional<int> selected_digits(const Call& call, std::size_t count) {
  Call sets = call;
  sets.arguments.resize(count);
  for (std::size_t index = 0; index < count; ++index) {
    if (!sets.text(index).is_constant()) {
      return std::nullopt;
    }
  }

  const Selection selection(sets);
  return std::ranges::count_if(std::string_view("0123456789"),
                               [&](char digit) { return selection.contains(digit); });
}

Trait selecting(const Call& call) {
  const std::optional<int> digits = selected_digits(call, call.size());
  return blind_if(digits && (*digits == 0 || *digits == 10));
}

Value count(Call& call) {
  return lift(call, plain_count, selecting(call));
}

Value remove(Call& call) {
  return by_character(call, plain_delete, selecting(call));
}

Value squeeze(Call& call) {
  return lift(call, plain_squeeze, blind_if(selected_digits(call, call.size()) == 0));
}

Value translate(Call& call) {
  const Trait trait = blind_if(selected_digits(call, 1) == 0 && call.text(1).is_constant());
  return call.name == "tr" ? by_character(call, plain_translate, trait)
                           : lift(call, plain_translate, trait);
}

void add_tables(Library& library) {
  library.define_class("String").methods.add({
      {"count", count, {1, Arity::any}},
      {"delete", remove, {1, Arity::any}},
      {"delete!", in_place_or_nil, {1, Arity::any}},
      {"squeeze", squeeze, {0, Arity::any}},
      {"squeeze!", in_place_or_nil, {0, Arity::any}},
      {"tr tr_s", translate, 2},
      {"tr! tr_s!", in_place_or_nil, 2},
  });
}

}  // namespace string_sets
}  // namespace

void add_string_sets(Library& library) {
  string_sets::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
