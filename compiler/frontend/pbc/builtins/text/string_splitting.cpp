#include <algorithm>
#include <charconv>
#include <optional>
#include <vector>

#include "compiler/frontend/pbc/builtins/text/matching.h"
#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace string_splitting {

// With a block, a method yields the elements that it would have returned.
Value yield_or_return(Call& call, const Value& elements) {
  if (call.block == nullptr) {
    return elements;
  }

  for (const Value& element : expect_array(call.machine, elements).items(call.machine)) {
    call.yield({element});
  }
  return call.self;
}

template <Function plain, Trait trait>
Value listing(Call& call) {
  return yield_or_return(call, lifted(call.machine, plain, trait, call.self));
}

// The fields of `split` are gathered here, under its limit.
class Fields {
 public:
  Fields(Machine& machine, std::string_view string, std::int64_t limit)
      : machine_(machine), string_(string), limit_(limit) {}

  bool wants_more() const { return limit_ <= 0 || count_ + 1 < limit_; }

  void add(Extent field) {
    add_capture(field);
    ++count_;
  }

  // A capture does not count towards the limit.
  void add_capture(Extent capture) { push_string(machine_, fields_, capture.of(string_)); }

  Value finish(std::size_t rest) {
    if (!string_.empty()) {
      add({rest, string_.size()});
    }
    while (limit_ == 0 && !fields_.empty() && fields_.back().as<String>()->text == ir::Text()) {
      fields_.pop_back();
    }
    return machine_.array(std::move(fields_));
  }

 private:
  Machine& machine_;
  std::string_view string_;
  std::int64_t limit_;
  std::int64_t count_ = 0;
  std::vector<Value> fields_;
};

Value split_at_blanks(Call& call) {
  constexpr std::string_view blanks = "\t\n\v\f\r ";

  const std::string& string = self_string(call);
  Fields fields(call.machine, string, call.integer(0));

  std::size_t begin = 0;
  while (call.integer(0) != 1) {
    begin = std::min(string.find_first_not_of(blanks, begin), string.size());

    const std::size_t end = string.find_first_of(blanks, begin);
    if (end == std::string::npos || !fields.wants_more()) {
      break;
    }
    fields.add({begin, end});
    begin = end;
  }
  return fields.finish(begin);
}

Value split_at_pattern(Call& call) {
  const std::string& string = self_string(call);
  const Searcher searcher = searcher_of(call);
  Fields fields(call.machine, string, call.integer(2));

  std::size_t begin = 0;
  while (fields.wants_more()) {
    std::optional<Groups> groups = searcher.forward(string, begin);

    // An empty match never makes an empty field.
    if (groups && groups->front()->end == begin) {
      groups = searcher.forward(string, unicode::next(string, begin));
    }
    if (!groups) {
      break;
    }

    fields.add({begin, groups->front()->begin});
    for (std::size_t number = 1; number < groups->size(); ++number) {
      if (const std::optional<Extent>& capture = (*groups)[number]) {
        fields.add_capture(*capture);
      }
    }
    begin = groups->front()->end;
  }
  return fields.finish(begin);
}

// `$~` is that of the last search, which fails unless a limit has ended the splitting. Ruby does
// not search for `//` or `/ /`.
void remember_split(Machine& machine, String& subject, const Pattern& pattern, ir::Number limit) {
  const ir::Text& source = pattern.source->text;
  if (pattern.is_literal() || source == ir::Text() || source == ir::Text(" ")) {
    return;
  }

  const std::int64_t fields = machine.witness().pin(machine.algebra().maximum(limit, 0));
  MatchData* match = nullptr;

  for (std::int64_t field = 1; field < fields && (field == 1 || match != nullptr); ++field) {
    match = search_after(machine, subject, pattern, match);
  }
  if (fields != 1) {
    remember(machine, match);
  }
}

Value split(Call& call) {
  Machine& machine = call.machine;
  const Value limit = call.size() > 1 ? call.number(1) : 0;

  const bool is_space =
      call[0].is<String>() && is_equal(machine, call[0], new_string(machine, " "));
  if (call[0].is_nil() || is_space) {
    return yield_or_return(call,
                           lifted(machine, split_at_blanks, Trait::DigitBlind, call.self, {limit}));
  }

  const Pattern pattern = expect_pattern(machine, call[0]);
  remember_split(machine, call.receiver<String>(), pattern, *limit.as<Integer>());

  return yield_or_return(call, lifted(machine, split_at_pattern, pattern.trait_on(self_text(call)),
                                      call.self, {*pattern.source, pattern.options, limit}));
}

// `unpack` is only a way to cut fields of fixed widths: `a` takes bytes, `A` trims them, and `x`
// skips them.
Value unpack(Call& call) {
  Machine& machine = call.machine;
  const std::string layout = call.string(0);
  std::string_view rest = self_string(call);
  std::vector<Value> fields;

  for (std::string_view left = layout; !left.empty();) {
    const char directive = left.front();
    left.remove_prefix(1);
    if (directive == ' ') {
      continue;
    }
    if (directive != 'a' && directive != 'A' && directive != 'x') {
      machine.refuse("pwc's `unpack` has only `a`, `A` and `x`", "`bytes` reads a string's bytes");
    }

    std::size_t size = left.starts_with('*') ? rest.size() : 1;
    const char* end = std::from_chars(left.begin(), left.end(), size).ptr;
    left.remove_prefix(left.starts_with('*') ? 1 : end - left.begin());
    if (directive == 'x' && size > rest.size()) {
      machine.raise("ArgumentError", "x outside of string");
    }

    std::string_view field = rest.substr(0, size);
    rest.remove_prefix(field.size());
    if (directive == 'A') {
      field = field.substr(0, field.find_last_not_of(std::string_view(" \0", 2)) + 1);
    }
    if (directive != 'x') {
      expect_utf8(machine, field);
      push_string(machine, fields, field);
    }
  }

  if (call.name == "unpack1") {
    return fields.empty() ? Value() : fields.front();
  }
  return machine.array(std::move(fields));
}

Value unpack_fields(Call& call) {
  const Value fields = lift(call, unpack, blind_if(call.text(0).is_constant()));
  return call.name == "unpack" ? yield_or_return(call, fields) : fields;
}

Value plain_lines(Call& call) {
  const std::string_view string = self_string(call);
  const bool is_by_paragraph = call.string(0).empty();
  const std::string separator = is_by_paragraph ? "\n\n" : call.string(0);
  const bool chomps = call[1].is_truthy();
  if (is_by_paragraph && (chomps || string.find('\r') != std::string::npos)) {
    call.machine.refuse("paragraphs with `chomp` or with carriage returns are not supported",
                        "use `split(/(?:\\r?\\n){2,}/)`");
  }

  std::vector<Value> lines;
  for (std::size_t begin = 0; begin < string.size();) {
    const std::size_t found = find_bytes(string, separator, begin);
    if (found == std::string::npos) {
      push_string(call.machine, lines, string.substr(begin));
      break;
    }

    const std::size_t end = found + separator.size();
    std::string_view line = Extent{begin, chomps ? found : end}.of(string);
    if (chomps && separator == "\n" && line.ends_with('\r')) {
      line.remove_suffix(1);
    }

    push_string(call.machine, lines, line);
    begin = is_by_paragraph ? string.find_first_not_of('\n', end) : end;
  }
  return call.machine.array(std::move(lines));
}

Value lines(Call& call) {
  Machine& machine = call.machine;
  if (call.block == nullptr && call.name == "each_line") {
    Call enumerator = call;
    enumerator.name = "enum_for";
    enumerator.arguments.insert(enumerator.arguments.begin(), machine.symbol("each_line"));
    return machine.send(enumerator);
  }

  // An Enumerator may hand the keywords back as a plain Hash.
  call.has_keywords = call.size() > 0 && call.arguments.back().is<Hash>();
  const bool chomps = call.take_keywords({"chomp"}).front().is_truthy();

  if (call.size() > 0 && call[0].is_nil()) {
    return yield_or_return(call, machine.array({machine.string(self_text(call))}));
  }

  const ir::Text separator = call.size() > 0 ? call.text(0) : "\n";
  return yield_or_return(call, lifted(machine, plain_lines, blind_if(is_blind_needle(separator)),
                                      call.self, {machine.string(separator), chomps}));
}

Value characters(Call& call) {
  const std::string_view string = self_string(call);

  std::vector<Value> elements;
  for (std::size_t begin = 0; begin < string.size(); begin = unicode::next(string, begin)) {
    push_string(call.machine, elements, Extent{begin, unicode::next(string, begin)}.of(string));
  }
  return call.machine.array(std::move(elements));
}

Value graphemes(Call& call) {
  const std::string_view string = self_string(call);
  call.machine.spend(std::ssize(string) / 4);

  std::vector<Value> elements;
  std::size_t begin = 0;
  for (const std::size_t end : unicode::grapheme_ends(string)) {
    push_string(call.machine, elements, Extent{begin, end}.of(string));
    begin = end;
  }
  return call.machine.array(std::move(elements));
}

Value bytes(Call& call) {
  const std::string& string = self_string(call);
  call.machine.reserve_elements(string.size(), 0);

  std::vector<Value> elements;
  for (const char byte : string) {
    elements.emplace_back(static_cast<unsigned char>(byte));
  }
  return call.machine.array(std::move(elements));
}

Value code_points(Call& call) {
  const std::u32string codes = unicode::decode(self_string(call));
  call.machine.reserve_elements(codes.size(), 0);
  return call.machine.array({codes.begin(), codes.end()});
}

void add_tables(Library& library) {
  constexpr Function list_characters = listing<characters, Trait::DigitBlind>;
  constexpr Function list_graphemes = listing<graphemes, Trait::DigitBlind>;
  constexpr Function list_bytes = listing<bytes, Trait::Pure>;
  constexpr Function list_code_points = listing<code_points, Trait::Pure>;

  library.define_class("String").methods.add({
      {"unpack unpack1", unpack_fields, 1},
      {"split", split, {0, 2}},
      {"lines each_line", lines, {0, 2}},
      {"chars", list_characters, 0},
      {"each_char", list_characters, 0, Trait::Iterates},
      {"grapheme_clusters", list_graphemes, 0},
      {"each_grapheme_cluster", list_graphemes, 0, Trait::Iterates},
      {"bytes", list_bytes, 0},
      {"each_byte", list_bytes, 0, Trait::Iterates},
      {"codepoints", list_code_points, 0},
      {"each_codepoint", list_code_points, 0, Trait::Iterates},
  });
}

}  // namespace string_splitting
}  // namespace

void add_string_splitting(Library& library) {
  string_splitting::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
