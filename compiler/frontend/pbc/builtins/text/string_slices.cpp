#include <algorithm>
#include <optional>

#include "compiler/frontend/pbc/builtins/text/matching.h"
#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace string_slices {

std::optional<Extent> from_start(std::int64_t start, std::int64_t count, std::int64_t length) {
  start += start < 0 ? length : 0;
  if (start < 0 || start > length || count < 0) {
    return std::nullopt;
  }

  const std::int64_t end = start + std::min(count, length - start);
  return Extent{static_cast<std::size_t>(start), static_cast<std::size_t>(end)};
}

std::optional<Extent> from_range(Machine& machine, const Range& range, std::int64_t length) {
  const auto index_or = [&](const Value& end, std::int64_t open) {
    const std::int64_t index =
        end.is_nil() ? open : machine.witness().pin(expect_number(machine, end));
    return index < 0 ? index + length : index;
  };

  const std::int64_t first = index_or(range.first, 0);
  const std::int64_t last = std::min(index_or(range.last, length), length);
  if (first < 0 || first > length) {
    return std::nullopt;
  }

  const std::int64_t end = std::max(first, range.excludes_end ? last : last + 1);
  return from_start(first, end - first, length);
}

// The arguments select among `size` units by an index, a start and a count, or a range.
std::optional<Extent> selected(const Call& call, std::size_t size) {
  const auto length = static_cast<std::int64_t>(size);
  if (call.size() == 2) {
    return from_start(call.integer(0), call.integer(1), length);
  }
  if (const Range* range = call[0].as<Range>()) {
    return from_range(call.machine, *range, length);
  }

  // One can assign at the end, but not read there.
  const std::optional<Extent> extent = from_start(call.integer(0), 1, length);
  return extent && extent->is_empty() && call.name != "[]=" ? std::nullopt : extent;
}

std::optional<Extent> selected_bytes(const Call& call) {
  const std::string& string = self_string(call);

  if (call.size() == 1 && call[0].is<String>()) {
    const std::string needle = call.string(0);
    const std::size_t begin = find_bytes(string, needle);
    return begin == std::string::npos ? std::nullopt
                                      : std::optional(Extent{begin, begin + needle.size()});
  }

  const std::size_t length = unicode::length(string);
  const std::optional<Extent> characters = selected(call, length);
  if (!characters || length == string.size()) {
    return characters;
  }
  return Extent{unicode::position_of(string, characters->begin),
                unicode::position_of(string, characters->end)};
}

Value plain_slice(Call& call) {
  const std::optional<Extent> extent = selected_bytes(call);
  return extent ? Value(new_string(call.machine, extent->of(self_text(call).expect_constant())))
                : Value();
}

Value plain_extent(Call& call) {
  const std::optional<Extent> extent = selected_bytes(call);
  return extent ? Value(call.machine.array({extent->begin, extent->end})) : Value();
}

std::optional<Extent> matched_group(Call& call, const Regexp& regexp) {
  MatchData* match = search(call.machine, call.receiver<String>(), regexp.pattern);
  if (match == nullptr) {
    return std::nullopt;
  }

  const std::optional<std::size_t> number =
      match->number_of(call.machine, call.size() > 1 ? call[1] : 0);
  return number ? match->groups(call.machine)[*number] : std::nullopt;
}

// The bytes that the arguments of `[]` select are found and pinned.
std::optional<Extent> locate(Call& call) {
  if (const Regexp* regexp = call[0].as<Regexp>()) {
    return matched_group(call, *regexp);
  }

  const Value found = lift_search(call, plain_extent);
  if (found.is_nil()) {
    return std::nullopt;
  }

  const Call ends{.machine = call.machine, .arguments = found.as<Array>()->items(call.machine)};
  return Extent{static_cast<std::size_t>(ends.integer(0)),
                static_cast<std::size_t>(ends.integer(1))};
}

Value slice(Call& call) {
  if (!call[0].is<Regexp>()) {
    return lift_search(call, plain_slice);
  }

  const std::optional<Extent> extent = locate(call);
  if (!extent) {
    return {};
  }
  return call.machine.string(cut(call.machine, call.receiver<String>(), *extent));
}

Value splice(Call& call, Extent extent, const ir::Text& replacement) {
  String& string = call.receiver<String>();

  ir::Text text = cut(call.machine, string, {0, extent.begin});
  grow(call.machine, text, replacement);
  grow(call.machine, text, cut_from(call.machine, string, extent.end));
  return assign(call, std::move(text));
}

Value slice_out(Call& call) {
  String& string = call.receiver<String>();
  call.machine.will_change(string);

  const std::optional<Extent> extent = locate(call);
  if (!extent) {
    return {};
  }

  String& removed = call.machine.string(cut(call.machine, string, *extent));
  splice(call, *extent, {});
  return removed;
}

[[noreturn]] void raise_unselected(const Call& call) {
  Machine& machine = call.machine;

  if (call[0].is<Regexp>()) {
    machine.raise("IndexError", machine.last_match().is_nil()
                                    ? "regexp not matched"
                                    : "index " + to_text(machine, call[1]) + " out of regexp");
  }
  if (call[0].is<String>()) {
    machine.raise("IndexError", "string not matched");
  }
  if (call[0].is<Range>()) {
    machine.raise("RangeError", inspect(machine, call[0]) + " out of range");
  }
  if (call.size() > 1 && call.integer(1) < 0) {
    machine.raise("IndexError", "negative length " + to_text(machine, call[1]));
  }
  machine.raise("IndexError", "index " + to_text(machine, call[0]) + " out of string");
}

Value assign_slice(Call& call) {
  const Value replacement = call.arguments.back();
  const ir::Text& text = expect_text(call.machine, replacement);
  call.arguments.pop_back();

  const std::optional<Extent> extent = locate(call);
  if (!extent) {
    raise_unselected(call);
  }

  splice(call, *extent, text);
  return replacement;
}

Value insert(Call& call) {
  const std::int64_t index = call.integer(0);
  const ir::Text& text = call.text(1);

  if (index == -1) {
    return assign(call, self_text(call) + text);
  }

  // A negative index is the character after which to insert.
  const std::int64_t before = index < 0 ? index + 1 : index;
  const auto position = byte_position(call.machine, call.receiver<String>(), before);
  if (!position) {
    call.machine.raise("IndexError", "index " + std::to_string(before) + " out of string");
  }
  return splice(call, {*position, *position}, text);
}

Value byte_slice(Call& call) {
  const std::string& string = self_string(call);
  const std::optional<Extent> extent = selected(call, string.size());
  if (!extent) {
    return {};
  }

  expect_utf8(call.machine, extent->of(string));
  return new_string(call.machine, extent->of(string));
}

Value byte_at(Call& call) {
  const std::string& string = self_text(call).expect_constant();
  const std::optional<Extent> extent = from_start(call.integer(0), 1, std::ssize(string));
  if (!extent || extent->is_empty()) {
    return {};
  }
  return static_cast<unsigned char>(string[extent->begin]);
}

Value first_character(Call& call) {
  const std::string_view string = self_text(call).expect_constant();
  return new_string(call.machine, string.substr(0, unicode::position_of(string, 1)));
}

void add_tables(Library& library) {
  library.define_class("String").methods.add({
      {"[] slice", slice, {1, 2}},
      {"slice!", slice_out, {1, 2}},
      {"[]=", assign_slice, {2, 3}},
      {"insert", insert, 2},
      {"byteslice", byte_slice, {1, 2}, Trait::DigitBlind},
      {"getbyte", byte_at, 1, Trait::Pure},
      {"chr", first_character, 0, Trait::DigitBlind},
  });
}

}  // namespace string_slices
}  // namespace

void add_string_slices(Library& library) {
  string_slices::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
