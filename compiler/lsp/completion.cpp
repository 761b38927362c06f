// The front end says what can be written at the cursor, and the project gives the names.

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/driver/outline.h"
#include "compiler/lsp/features.h"
#include "compiler/lsp/hidden_values.h"
#include "compiler/lsp/names.h"
#include "runtime/plan/describe.h"
#include "runtime/support/text.h"

namespace pwc::lsp {
namespace {

// The client asks again as more is typed, if it is told that the list is not whole.
constexpr std::size_t most_completions = 1000;

// The result is the protocol's `CompletionItemKind`.
int item_kind(ir::Name::Kind kind) {
  constexpr int function = 3;
  constexpr int variable = 6;
  constexpr int reference = 18;

  if (kind == ir::Name::Kind::Function) {
    return function;
  }
  return kind == ir::Name::Kind::Variable || kind == ir::Name::Kind::Property ? variable
                                                                              : reference;
}

// Editors match loosely, so a name is offered if it has the typed letters in their order.
bool fits_typed(std::string_view name, std::string_view typed) {
  for (const char letter : name) {
    if (!typed.empty() && absl::ascii_tolower(letter) == absl::ascii_tolower(typed.front())) {
      typed.remove_prefix(1);
    }
  }
  return typed.empty();
}

bool can_be_variable(std::string_view name) {
  return name.find_first_of(".- ") == std::string_view::npos;
}

// A part of a described name, such as `date-1`, is put as PBC writes it. What it has no word for
// stays in its braces, for the user to write.
std::string hole_in_pbc(const std::string& hole) {
  const std::map<std::string, std::string> words{{"date", "#{_date_}"},
                                                 {"YYYY", "#{_date_[0, 4]}"},
                                                 {"MM", "#{_date_[5, 2]}"},
                                                 {"DD", "#{_date_[8, 2]}"},
                                                 {"HH", "#{_HH_}"}};

  if (int days = 0; hole.starts_with("date") && absl::SimpleAtoi(hole.substr(4), &days)) {
    return fmt::format("#{{{}(_date_, {})}}", days < 0 ? "date_sub" : "date_add", hole.substr(5));
  }
  return words.contains(hole) ? words.at(hole) : "{" + hole + "}";
}

// The producer's own string is best, if it means the same in any other job.
std::string product_in_pbc(std::string_view written, const std::string& described) {
  const std::string plain = absl::StrReplaceAll(
      std::string(written),
      {{"#{_date_}", ""}, {"#{_month_}", ""}, {"#{_hour_}", ""}, {"#{_HH_}", ""}});
  if (plain.size() >= 2 && plain.front() == '"' &&
      plain.find_first_of("\"#<", 1) == plain.size() - 1) {
    return std::string(written.substr(1, written.size() - 2));
  }

  std::string spelt;
  const std::string dated = absl::StrReplaceAll(described, {{"{YYYY}-{MM}-{DD}", "{date}"}});
  for (std::string_view rest = dated; !rest.empty();) {
    spelt += absl::StrReplaceAll(std::string(support::take_until(rest, "{")),
                                 {{"\\", "\\\\"}, {"\"", "\\\""}, {"#", "\\#"}});
    spelt += rest.empty() ? "" : hole_in_pbc(std::string(support::take_until(rest, "}")));
  }
  return spelt;
}

class Completer {
 public:
  Completer(const Request& request, ir::Expectation expected)
      : request_(request),
        analysis_(request.analysis),
        file_(request.place.file),
        expected_(std::move(expected)),
        typed_(analysis_.files().text(expected_.typed)) {}

  Json complete() {
    for (const ir::Name::Kind kind : expected_.kinds) {
      add_names(kind);
    }
    for (const ir::Word& word : expected_.words) {
      add(word);
    }

    // The names that start with what was typed come first, in case the list is cut short.
    std::vector<const ir::Word*> words;
    for (const auto& [text, word] : words_) {
      words.push_back(&word);
    }
    std::stable_partition(words.begin(), words.end(),
                          [&](const ir::Word* word) { return word->text.starts_with(typed_); });

    Json items = Json::array();
    for (std::size_t index = 0; index < std::min(words.size(), most_completions); ++index) {
      items.push_back(item_of(*words[index]));
    }
    return {{"isIncomplete", words.size() > most_completions}, {"items", std::move(items)}};
  }

 private:
  using Kind = ir::Name::Kind;

  bool holds_credentials(const ir::Word& word) const {
    return word.text.find("://") != std::string::npos &&
           without_credentials(analysis_, word.text) != word.text;
  }

  void add(const ir::Word& word) {
    if (fits_typed(word.text, typed_) && !holds_credentials(word)) {
      words_.try_emplace(word.text, word);
    }
  }

  Json item_of(const ir::Word& word) const {
    const bool is_quoted = word.kind == Kind::Product && expected_.needs_quotes;
    const std::string text = is_quoted ? '"' + word.text + '"' : word.text;

    Json item{{"label", word.text},
              {"kind", item_kind(word.kind)},
              {"textEdit", {{"range", request_.range_of(expected_.typed)}, {"newText", text}}}};
    if (!word.detail.empty()) {
      item["detail"] = word.detail;
    }
    return item;
  }

  void add_names(Kind kind) {
    if (kind == Kind::Product) {
      add_products();
    } else if (kind == Kind::Property ||
               (kind == Kind::Variable && !driver::may_be_ruby(request_.file()))) {
      add_properties(kind);
    } else {
      std::vector<source::FileId> others = files_seen_from(analysis_, file_);
      add_likely_includes(others);
      analysis_.read_outlines(others);

      add_definitions(file_, kind, [&](const ir::Name& name) {
        return !name.scope.has_place() || ir::holds(name.scope, request_.place);
      });
      for (const source::FileId file : others) {
        add_definitions(file, kind, [](const ir::Name& name) { return !name.scope.has_place(); });
      }
    }
  }

  template <class Test>
  void add_definitions(source::FileId file, Kind kind, Test is_in_reach) {
    for (const ir::Name& name : analysis_.outline(file).names) {
      if (name.kind == kind && name.is_definition() && is_in_reach(name)) {
        add({kind, name.text, analysis_.describe(name.place)});
      }
    }
  }

  // No include of a coordinator is followed while it does not parse. A file of the same name will
  // do for suggestions.
  void add_likely_includes(std::vector<source::FileId>& files) {
    if (!analysis_.symbols(file_).scopes.empty() || driver::may_be_ruby(request_.file())) {
      return;
    }

    for (const ir::Name& name : analysis_.outline(file_).names) {
      if (name.kind != Kind::Include) {
        continue;
      }

      const std::filesystem::path wanted = std::filesystem::path(filled_in(name.text)).filename();
      for (const project::Input& input : analysis_.compilation().project.inputs.files) {
        if (input.path.filename() == wanted) {
          files.push_back(analysis_.load(input.path).id);
        }
      }
    }
  }

  std::string filled_in(std::string text) {
    for (const UnitScope& scope : scopes_of(analysis_, file_)) {
      for (const auto& [name, place, value] : scope.scope->variables) {
        if (value && value->is_constant()) {
          absl::StrReplaceAll({{"${" + name + "}", *value->constant()}}, &text);
        }
      }
    }
    return text;
  }

  // No value is shown, since it might be a secret.
  void add_properties(Kind wanted) {
    const auto is_usable = [&](const std::string& name) {
      return wanted == Kind::Property || can_be_variable(name);
    };
    const auto add_property = [&](const std::string& name, source::Location place) {
      if (is_usable(name) && !words_.contains(name)) {
        add({Kind::Property, name, place.has_place() ? analysis_.describe(place) : ""});
      }
    };

    if (const FileSymbols& symbols = analysis_.symbols(file_); symbols.scopes.empty()) {
      for (const source::FileId caller : symbols.callers) {
        add_definitions(caller, Kind::Property,
                        [&](const ir::Name& name) { return is_usable(name.text); });
      }
    }
    for (const UnitScope& scope : scopes_of(analysis_, file_)) {
      for (const ir::Symbols::Variable& variable : scope.scope->variables) {
        add_property(variable.name, variable.place);
      }
    }
    for (const auto& [name, place] : analysis_.settings().property_places) {
      add_property(name, place);
    }

    const auto is_own = [&](const ir::Name& name) {
      return name.scope.has_place() && is_usable(name.text);
    };
    add_definitions(file_, Kind::Property, is_own);

    // The defaults beside an application are not read until it parses.
    for (const char* name : {"config-default.xml", "coord-config-default.xml"}) {
      const std::filesystem::path path = request_.file().path.parent_path() / name;
      if (analysis_.symbols(file_).scopes.empty() &&
          analysis_.files().file_system()->is_file(path)) {
        add_definitions(analysis_.load(path).id, Kind::Property, is_own);
      }
    }
  }

  void add_products() {
    const ir::Program& program = analysis_.program();
    const plan::Plan& plan = program.plan();

    for (std::size_t number = 0; number < plan.jobs.size(); ++number) {
      const auto id = static_cast<plan::JobId>(number);
      const plan::Job& job = plan.jobs[id];

      for (std::size_t index = 0; index < job.products.size(); ++index) {
        const source::Location place = program.origin(id).products[index];
        if (!ir::holds(place, request_.place)) {
          add({Kind::Product,
               product_in_pbc(analysis_.files().text(place),
                              plan::describe(plan.expressions, job.products[index].text)),
               "made by " + plan.expressions.strings[job.name]});
        }
      }
    }

    // The file's own jobs are missing while it does not compile.
    for (const ir::Name& name : analysis_.outline(file_).names) {
      if (name.kind == Kind::Product && !ir::holds(name.place, request_.place)) {
        add({Kind::Product, name.text, analysis_.describe(name.place)});
      }
    }
  }

  const Request& request_;
  Analysis& analysis_;
  source::FileId file_;
  ir::Expectation expected_;
  std::string_view typed_;

  // The key is the word's text.
  std::map<std::string, ir::Word> words_;
};

}  // namespace

Json completion(const Request& request) {
  ir::Expectation expected =
      driver::expectation_at(request.file(), request.place.begin, request.analysis.settings());
  if (!expected.typed.has_place()) {
    return {{"isIncomplete", false}, {"items", Json::array()}};
  }
  return Completer(request, std::move(expected)).complete();
}

}  // namespace pwc::lsp
