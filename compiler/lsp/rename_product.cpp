#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "compiler/lsp/names.h"
#include "compiler/lsp/rename.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/products.h"

namespace pwc::lsp {
namespace {

// These part a stem from its date.
constexpr std::string_view separators = "_-./: ";

bool is_word_byte(char byte) {
  return absl::ascii_isalnum(byte) || static_cast<unsigned char>(byte) >= 0x80;
}

// The result is the first place within a literal at which the stem stands as whole words.
std::optional<source::Location> find_stem_within(Analysis& analysis, source::Location outer,
                                                 const std::string& stem) {
  for (const source::Location literal : analysis.outline(outer.file).literals) {
    const std::string_view text = ir::holds(outer, literal) ? analysis.files().text(literal) : "";

    for (std::size_t at = text.find(stem); at != text.npos; at = text.find(stem, at + 1)) {
      const std::size_t end = at + stem.size();
      if ((at == 0 || !is_word_byte(text[at - 1])) &&
          (end == text.size() || !is_word_byte(text[end]))) {
        return source::Location{literal.file, literal.begin + static_cast<std::uint32_t>(at),
                                literal.begin + static_cast<std::uint32_t>(end)};
      }
    }
  }
  return std::nullopt;
}

// The result has all that must keep one name with these entries: their producers and consumers, the
// same names in other jobs, and what else the same strings give, as in a loop.
JobEntries entries_bound_to(Analysis& analysis, JobEntries bound) {
  const plan::Plan& plan = analysis.flow().plan();

  for (std::size_t size = 0; size != bound.size();) {
    size = bound.size();
    bound.merge(counterparts_of(analysis, bound));

    Places places;
    std::set<plan::TextId> texts;
    for (const JobEntry entry : bound) {
      places.insert(place_of(analysis, entry));
      texts.insert(written_entry(plan, entry).text);
    }

    // The place of a whole call is shared by all the names that it is given.
    std::erase_if(places, [&](source::Location place) {
      return std::ranges::any_of(analysis.outline(place.file).lists,
                                 [&](source::Location list) { return list.begin == place.begin; });
    });

    for (std::size_t number = 0; number < plan.jobs.size(); ++number) {
      const auto job = static_cast<plan::JobId>(number);
      const bool is_pbc = std::holds_alternative<plan::Batch>(plan.jobs[job].work);

      for (const JobEntry entry : entries_of(plan, job)) {
        if (texts.contains(written_entry(plan, entry).text) ||
            (is_pbc && places.contains(place_of(analysis, entry)))) {
          bound.insert(entry);
        }
      }
    }
  }
  return bound;
}

// An error may hide a job of its own file, or of one that loads that. The baseline may hide the
// error.
void require_compiled_mentions(Analysis& analysis, const std::string& stem) {
  const source::Files& files = analysis.files();

  for (const diagnostics::Diagnostic& finding : analysis.compilation().reported.sorted(files)) {
    if (finding.rule->kind != diagnostics::Kind::Refusal || !finding.location.has_place()) {
      continue;
    }

    for (const CompiledUnit& unit : analysis.symbols(finding.location.file).units) {
      const std::vector<source::FileId>& read = unit.symbols->files();
      const auto is_pbc = [&](source::FileId file) {
        return files[file].path.extension() == ".pbc";
      };
      const auto has_stem = [&](source::FileId file) {
        return files[file].text.find(stem) != std::string::npos;
      };

      if (std::ranges::any_of(read, is_pbc) && std::ranges::any_of(read, has_stem)) {
        refuse_renaming(fmt::format("{} has an error, which may hide a job that uses `{}`",
                                    analysis.describe(finding.location), stem));
      }
    }
  }
}

std::string name_of_entry(Analysis& analysis, JobEntry entry) {
  const plan::Plan& plan = analysis.flow().plan();
  return plan::describe(plan.expressions, written_entry(plan, entry).text);
}

}  // namespace

ProductRenaming::ProductRenaming(const Request& request, const JobEntries& at_cursor)
    : request_(request), analysis_(request.analysis) {
  const source::Location entry = place_of(analysis_, *at_cursor.begin());
  find_stem(entry);
  require_compiled_mentions(analysis_, stem_);

  for (const JobEntry other : at_cursor) {
    if (place_of(analysis_, other) == entry &&
        name_of_entry(analysis_, other).find(stem_) != std::string::npos) {
      entries_.insert(other);
    }
  }
  if (entries_.empty()) {
    refuse_renaming(fmt::format("`{}` is no part of the product's name", stem_));
  }

  entries_ = entries_bound_to(analysis_, entries_);
  for (const JobEntry bound : entries_) {
    require_own(bound);
  }
  for (const JobEntry bound : entries_) {
    const source::Location place = place_of(analysis_, bound);
    stems_.insert(place == entry ? place_ : stem_in_entry(place));
  }
}

// The stem is in the literal at the cursor, or else in the entry's first.
void ProductRenaming::find_stem(source::Location entry) {
  for (source::Location literal : analysis_.outline(entry.file).literals) {
    const bool is_at_cursor = ir::holds(literal, request_.place);
    const std::string_view text = analysis_.files().text(literal);
    const std::size_t first = text.find_first_not_of(separators);

    if (ir::holds(entry, literal) && first != text.npos && (is_at_cursor || stem_.empty())) {
      stem_ = text.substr(first, text.find_last_not_of(separators) + 1 - first);
      const auto begin = literal.begin + static_cast<std::uint32_t>(first);
      place_ = {entry.file, begin, begin + static_cast<std::uint32_t>(stem_.size())};
    }
  }
  if (stem_.empty()) {
    refuse_renaming(fmt::format("the name at {} is computed, so it has no text to change",
                                analysis_.describe(entry)));
  }

  before_ = analysis_.files().text({entry.file, entry.begin, place_.begin});
  after_ = analysis_.files().text({entry.file, place_.end, entry.end});
  if (before_.starts_with('"') || before_.starts_with('\'')) {
    before_.remove_prefix(1);
    after_.remove_suffix(std::min<std::size_t>(after_.size(), 1));
  }
}

void ProductRenaming::require_own(JobEntry entry) const {
  const plan::Plan& plan = analysis_.flow().plan();
  const std::string name = name_of_entry(analysis_, entry);

  if (std::holds_alternative<plan::Action>(plan.jobs[entry.job].work) || plan::is_path(name)) {
    refuse_renaming(fmt::format("`{}` at {} says where data is, and a new name would not move that",
                                name, analysis_.describe(place_of(analysis_, entry))));
  }
  if (plan::comes_from_outside(plan, name)) {
    refuse_renaming(fmt::format("pwc.toml says that `{}` is made outside the project", name));
  }
}

// The name may be in a variable, if that serves only the entries that are being renamed.
source::Location ProductRenaming::stem_in_entry(source::Location entry) const {
  if (const std::optional<source::Location> place = find_stem_within(analysis_, entry, stem_)) {
    return *place;
  }

  const auto is_for_entries = [&](const ir::Name* name) {
    return name->is_definition() || std::ranges::any_of(entries_, [&](JobEntry bound) {
             return ir::holds(place_of(analysis_, bound), name->place);
           });
  };

  for (const ir::Name& name : analysis_.outline(entry.file).names) {
    if (name.kind != ir::Name::Kind::Variable || !ir::holds(entry, name.place)) {
      continue;
    }

    const std::vector<const ir::Name*> namesakes = namesakes_of(analysis_, name);
    for (const ir::Name* other : namesakes) {
      const auto place = other->is_definition() && std::ranges::all_of(namesakes, is_for_entries)
                             ? find_stem_within(analysis_, other->definition, stem_)
                             : std::nullopt;
      if (place) {
        return *place;
      }
    }
  }
  refuse_renaming(fmt::format("the name at {} is computed, and does not spell out `{}`",
                              analysis_.describe(entry), stem_));
}

// A user may give the whole string, or the stem with the separator that follows it.
std::string ProductRenaming::new_stem(std::string new_name) const {
  const bool is_whole = new_name.size() > before_.size() + after_.size() &&
                        new_name.starts_with(before_) && new_name.ends_with(after_);
  if (is_whole) {
    new_name = new_name.substr(before_.size(), new_name.size() - before_.size() - after_.size());
  } else if (after_.size() > 1 && new_name.ends_with(after_.front())) {
    new_name.pop_back();
  }

  const auto is_plain = [](char byte) {
    return is_word_byte(byte) || std::string_view("_-./:=@+").find(byte) != std::string_view::npos;
  };
  if (new_name.empty() || !std::ranges::all_of(new_name, is_plain)) {
    refuse_renaming(fmt::format(
        "what takes the place of `{}` can have only letters, digits and `_-./:=@+`", stem_));
  }
  return new_name;
}

std::vector<source::Edit> ProductRenaming::edits(const std::string& new_name) const {
  const std::string stem = new_stem(new_name);
  if (stem == stem_) {
    return {};
  }

  std::vector<source::Edit> edits;
  for (const source::Location place : stems_) {
    edits.push_back({place, stem_, stem});
  }

  Analysis renamed = compile_renamed(request_, edits);
  require_same_graph(renamed, stem);
  return edits;
}

void ProductRenaming::require_same_graph(Analysis& renamed, const std::string& stem) const {
  const plan::Plan& plan = renamed.flow().plan();

  for (const JobEntry entry : entries_bound_to(renamed, entries_)) {
    if (!entries_.contains(entry)) {
      refuse_renaming(fmt::format("`{}` is in use already, at {}", name_of_entry(renamed, entry),
                                  renamed.describe(place_of(renamed, entry))));
    }
  }

  for (std::size_t job = 0; job < plan.jobs.size(); ++job) {
    for (const JobEntry entry : entries_of(plan, static_cast<plan::JobId>(job))) {
      const std::string name = name_of_entry(renamed, entry);
      const bool has_changed = name != name_of_entry(analysis_, entry);

      if (has_changed != entries_.contains(entry)) {
        refuse_renaming(fmt::format("the name at {} would {}change",
                                    analysis_.describe(place_of(analysis_, entry)),
                                    has_changed ? "also " : "not "));
      }
      if (has_changed && (plan::comes_from_outside(plan, name) || plan::is_path(name))) {
        refuse_renaming(fmt::format("with `{}`, the name would stand for data from outside", stem));
      }
    }
  }

  if (counterparts_of(renamed, entries_) != counterparts_of(analysis_, entries_)) {
    refuse_renaming("some jobs would no longer wait for the same others");
  }
}

}  // namespace pwc::lsp
