#include "compiler/frontend/oozie/xml/corrections.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "runtime/support/near_match.h"

namespace pwc::frontend::oozie::xml {
namespace {

std::string letters_in(std::string_view name) {
  return absl::AsciiStrToLower(absl::StrReplaceAll(std::string(name), {{"-", ""}, {"_", ""}}));
}

}  // namespace

bool correct(diagnostics::Diagnostic& found, std::string& name,
             const std::vector<std::string>& candidates,
             std::initializer_list<source::Location> places) {
  const auto alike = std::ranges::find(candidates, letters_in(name), letters_in);
  const std::optional<std::string> meant =
      alike != candidates.end() ? *alike : support::near_match(name, candidates);
  if (!meant || meant->starts_with('#')) {
    return false;
  }

  found.suggest(
      name, *meant,
      alike != candidates.end() ? diagnostics::Safety::Safe : diagnostics::Safety::Unsafe);
  for (diagnostics::Fix& fix : found.fixes) {
    fix.edits.clear();
    for (const source::Location place : places) {
      if (place.has_place()) {
        fix.edits.push_back({place, name, *meant});
      }
    }
  }

  name = *meant;
  return true;
}

diagnostics::Fix reordering(const Element& element, const std::vector<std::size_t>& order,
                            const source::File& file) {
  const std::vector<Element>& children = element.children;
  const std::string_view text = file.text;

  const auto start_of = [&](std::size_t index) {
    if (index > 0) {
      return children[index - 1].extent.end;
    }

    // The start tag ends with the first `>` after its last attribute.
    const std::size_t from = element.attributes.empty()
                                 ? element.location.end
                                 : element.attributes.back().text.location.end;
    return std::min(static_cast<std::uint32_t>(text.find('>', from) + 1), children[0].extent.begin);
  };
  const auto part = [&](std::uint32_t begin, std::uint32_t end) {
    return text.substr(begin, std::max(begin, end) - begin);
  };

  std::size_t first = 0;
  std::size_t last = order.size() - 1;
  while (order[first] == first) {
    ++first;
  }
  while (order[last] == last) {
    --last;
  }

  source::Edit edit{{file.id, start_of(first), children[last].extent.end}};
  edit.original = part(edit.location.begin, edit.location.end);
  for (std::size_t index = first; index <= last; ++index) {
    edit.replacement += part(start_of(order[index]), children[order[index]].extent.end);
  }

  // Children that a build has put in are not written one after the other.
  if (edit.replacement.size() != edit.original.size()) {
    return {};
  }

  // The commands of a `<prepare>` run in the order in which they stand.
  return {"put the elements in order",
          {std::move(edit)},
          element.name == "prepare" ? diagnostics::Safety::Unsafe : diagnostics::Safety::Safe};
}

}  // namespace pwc::frontend::oozie::xml
