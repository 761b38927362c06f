#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"

#include <algorithm>
#include <vector>

#include "compiler/frontend/pbc/builtins/text/strings.h"

namespace pwc::frontend::pbc::strings {
namespace {

// A choice among more is a table over dates, which `lift` handles better.
constexpr std::size_t most_mapped_options = 64;

plan::Region whole_region(Machine& machine) {
  const time::DateRange dates = machine.witness().tabulator().dates();
  return {.day = {dates.first, dates.last},
          .item = machine.witness().bounds(machine.algebra().item())};
}

plan::Region region_within(Machine& machine, const plan::Joined& joined, plan::Region region) {
  region.item = plan::item_bounds(machine.algebra().expressions(), joined.span, region);
  return region;
}

// The alphabet has every character with which the number may print.
std::string alphabet_of(Machine& machine, const plan::Digits& digits, const plan::Region& region) {
  std::string alphabet = "0123456789";
  if (digits.pad != '0') {
    alphabet += digits.pad;
  }
  if (plan::bounds_over(machine.algebra().expressions(), digits.number, region).low < 0) {
    alphabet += '-';
  }
  return alphabet;
}

bool has_any(std::string_view string, std::string_view characters) {
  return string.find_first_of(characters) != std::string_view::npos;
}

bool text_may_contain(Machine& machine, const ir::Text& text, std::string_view characters,
                      const plan::Region& region) {
  const Machine::NestingLevel level(machine);
  const plan::Expressions& expressions = machine.algebra().expressions();
  machine.spend(1 + static_cast<std::int64_t>(text.bytes() / 32));

  const auto hole_may_contain = [&](const ir::Text::Hole& hole) {
    if (const auto* digits = std::get_if<plan::Digits>(&hole.piece)) {
      return has_any(alphabet_of(machine, *digits, region), characters);
    }

    if (const auto* choice = std::get_if<plan::Choice>(&hole.piece)) {
      return std::ranges::any_of(expressions.options[choice->options], [&](plan::TextId option) {
        return text_may_contain(machine, machine.texts().load(option), characters, region);
      });
    }

    // A secret may hold anything.
    if (std::holds_alternative<plan::Call>(hole.piece)) {
      return true;
    }

    const auto& joined = std::get<plan::Joined>(hole.piece);
    return has_any(expressions.strings[joined.separator], characters) ||
           text_may_contain(machine, machine.texts().load(joined.item), characters,
                            region_within(machine, joined, region));
  };

  return text.literals().find_first_of(characters) != std::string::npos ||
         std::ranges::any_of(text.holes(), hole_may_contain);
}

class CharacterMapper {
 public:
  CharacterMapper(Machine& machine, const CharacterMap& map) : machine_(machine), map_(map) {}

  std::optional<ir::Text> text(const ir::Text& original, const plan::Region& region) {
    const Machine::NestingLevel level(machine_);

    ir::Text result = map_(original.literal_before(0));
    for (std::size_t index = 0; index < original.holes().size(); ++index) {
      const std::optional<ir::Text> mapped = hole(original.holes()[index].piece, region);
      if (!mapped) {
        return std::nullopt;
      }

      grow(machine_, result, *mapped);
      grow(machine_, result, map_(original.literal_before(index + 1)));
    }
    return result;
  }

 private:
  std::optional<ir::Text> hole(const plan::Piece& piece, const plan::Region& region) {
    if (const auto* chosen = std::get_if<plan::Choice>(&piece)) {
      return choice(*chosen, region);
    }
    if (const auto* joined = std::get_if<plan::Joined>(&piece)) {
      return join(*joined, region);
    }
    if (std::holds_alternative<plan::Call>(piece)) {
      return std::nullopt;
    }

    const std::string alphabet = alphabet_of(machine_, std::get<plan::Digits>(piece), region);
    if (map_(alphabet) != alphabet) {
      return std::nullopt;
    }
    return ir::Text().append_hole(piece);
  }

  std::optional<ir::Text> choice(const plan::Choice& chosen, const plan::Region& region) {
    const auto stored = machine_.algebra().expressions().options[chosen.options];
    if (stored.size() > most_mapped_options) {
      return std::nullopt;
    }

    std::vector<ir::Text> options;
    for (const plan::TextId id : std::vector(stored.begin(), stored.end())) {
      const std::optional<ir::Text> option = text(machine_.texts().load(id), region);
      if (!option) {
        return std::nullopt;
      }
      options.push_back(*option);
    }
    return machine_.texts().choice(machine_.algebra().load(chosen.index), options);
  }

  std::optional<ir::Text> join(const plan::Joined& joined, const plan::Region& region) {
    const std::optional<ir::Text> item =
        text(machine_.texts().load(joined.item), region_within(machine_, joined, region));
    if (!item) {
      return std::nullopt;
    }

    const std::string separator = map_(machine_.algebra().expressions().strings[joined.separator]);
    return machine_.texts().joined(*item, joined.span, separator);
  }

  Machine& machine_;
  const CharacterMap& map_;
};

}  // namespace

bool may_contain(Machine& machine, const ir::Text& text, std::string_view characters) {
  if (text.is_constant()) {
    return has_any(*text.constant(), characters);
  }
  return text_may_contain(machine, text, characters, whole_region(machine));
}

ir::Text hole_text(const ir::Text& text, std::size_t index) {
  return ir::Text().append_hole(text.holes()[index].piece);
}

ir::Text without_edges(const ir::Text& text, std::size_t front, std::size_t back) {
  const std::size_t last = text.holes().size();

  ir::Text result;
  for (std::size_t index = 0; index <= last; ++index) {
    std::string_view literal = text.literal_before(index);
    literal.remove_prefix(index == 0 ? front : 0);
    literal.remove_suffix(index == last ? std::min(back, literal.size()) : 0);

    result.append_literal(literal);
    if (index < last) {
      result.append_hole(text.holes()[index].piece);
    }
  }
  return result;
}

std::optional<ir::Text> map_characters(Machine& machine, const ir::Text& text,
                                       const CharacterMap& map) {
  if (text.is_constant()) {
    return map(*text.constant());
  }
  return CharacterMapper(machine, map).text(text, whole_region(machine));
}

Value by_character(Call& call, Function plain, Trait trait) {
  Machine& machine = call.machine;

  const auto is_fixed = [&](const Value& argument) {
    return !argument.is<Instance>() && is_constant(machine, argument);
  };
  if (self_text(call).is_constant() || !std::ranges::all_of(call.arguments, is_fixed)) {
    return lift(call, plain, trait);
  }

  const std::optional<ir::Text> result =
      map_characters(machine, self_text(call), [&](std::string_view literal) {
        Call piece = call;
        piece.self = new_string(machine, literal);
        return expect_text(machine, plain(piece)).expect_constant();
      });
  return result ? machine.string(*result) : lift(call, plain, trait);
}

}  // namespace pwc::frontend::pbc::strings
