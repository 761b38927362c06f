#include "compiler/frontend/oozie/submission/unfilled.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/templates/maven_filter.h"
#include "compiler/frontend/oozie/templates/tokens.h"

namespace pwc::frontend::oozie {
namespace {

void ask_for(const xml::Text& placeholder, ApplicationReader& reader) {
  reader.budget().spend(cost::record);
  reader.missing.push_back(unfilled_variable(placeholder));
  reader.has_failed = true;
  reader.note_obstacle(
      {fmt::format("`{}`, which has no value", placeholder.value), placeholder.location, true});
}

el::Range range_between(std::size_t begin, std::size_t end) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

std::vector<templates::Token> usual_tokens(const std::string& word) {
  return word.find_first_of("@{%<") == std::string::npos ? std::vector<templates::Token>()
                                                         : templates::find_tokens(word);
}

// A token counts only where a source spells it out. One from `-D`, or with escapes, is meant.
std::vector<xml::Text> written_tokens(const EvaluatedText& text,
                                      std::vector<templates::Token> tokens,
                                      const ApplicationReader& reader) {
  constexpr std::size_t max_tokens = 20;

  if (tokens.empty()) {
    return {};
  }
  tokens.resize(std::min(tokens.size(), max_tokens));

  const std::string& word = text.word();
  const source::Files& files = reader.loader().context.files;
  const std::string_view own = text.location.has_place() ? files.text(text.location) : "";
  std::vector<xml::Text> written;

  for (const templates::Token& token : tokens) {
    const std::string spelt = word.substr(token.begin, token.end - token.begin);
    source::Location place = text.location;

    if (const std::size_t at = own.find(spelt); at != std::string_view::npos) {
      place.begin += static_cast<std::uint32_t>(at);
      place.end = place.begin + static_cast<std::uint32_t>(spelt.size());
    } else {
      place = reader.find_writer_of(spelt, {});
    }
    if (!place.has_place()) {
      continue;
    }

    // What another profile of Maven would fill in is asked for by the name that it has there.
    const bool is_mavens =
        spelt == fmt::format("@{}@", token.name) &&
        reader.loader().caches.templates.lacks(files[place.file].path, token.name);
    written.push_back({is_mavens ? std::string(token.name) : spelt, place});
  }
  return written;
}

}  // namespace

// A property of nearly that name is no slip for it.
MissingVariable unfilled_variable(const xml::Text& placeholder) {
  return {placeholder.value, placeholder.location, MissingVariable::Effect::RefusesJob,
          Configuration()};
}

bool ask_for_unfilled(const std::string& name, const Setting& setting, Configuration& configuration,
                      Submission& submission) {
  const DocumentLoader& loader = submission.loader;
  const templates::Templates& templates = loader.caches.templates;
  if (!setting.location.has_place() || !setting.value.is_constant()) {
    return true;
  }

  const xml::Text text{setting.value.expect_constant(), setting.location};
  const std::filesystem::path& file = loader.path_of(setting.location);
  bool has_own_value = true;

  for (Placeholder next = find_placeholder(text.value); next.is_found();
       next = find_placeholder(text.value, next.end)) {
    const std::string wanted(next.name);
    const bool is_itself = wanted == name && (text.value.size() == next.end - next.begin ||
                                              templates.is_filtered(file));

    if (is_itself && templates.given(name) != nullptr) {
      configuration.unset(name);
      configuration.set(name, {*templates.given(name)});
    } else if (is_itself ||
               (templates.lacks(file, wanted) && configuration.find(wanted) == nullptr)) {
      const source::Location place =
          locate_in(text, range_between(next.begin, next.end), loader.context.files);
      submission.missing.push_back(unfilled_variable({wanted, place}));

      Setting unknown = unknown_setting(wanted);
      unknown.location = place;
      configuration.set(wanted, std::move(unknown));
    }
    has_own_value &= !is_itself;
  }
  return has_own_value;
}

bool ask_for_maven_names(const xml::Text& text, ApplicationReader& reader) {
  const DocumentLoader& loader = reader.loader();
  const templates::Templates& templates = loader.caches.templates;
  if (!text.location.has_place() || !templates.is_filtered(loader.path_of(text.location))) {
    return false;
  }

  bool has_any = false;
  for (Placeholder next = find_placeholder(text.value); next.is_found();
       next = find_placeholder(text.value, next.end)) {
    const bool is_escaped = next.begin > 0 && text.value[next.begin - 1] == '\\';

    // If the job sets the name, it has only been read in the wrong way.
    if (templates::is_dotted_name(next.name) && !is_escaped &&
        (next.name == "user.name" || !reader.configuration.settings().contains(next.name))) {
      ask_for({std::string(next.name),
               locate_in(text, range_between(next.begin, next.end), loader.context.files)},
              reader);
      has_any = true;
    }
  }
  return has_any;
}

bool ask_for_tokens(const EvaluatedText& text, ApplicationReader& reader) {
  const std::string& word = text.word();
  std::vector<xml::Text> tokens = written_tokens(text, usual_tokens(word), reader);

  // A loose form counts only at the start of the text, and is filled in only in properties.
  if (tokens.empty() && word.find_first_of("$_#%[") == 0) {
    std::vector<templates::Token> loose = templates::find_tokens(word, templates::Forms::WithLoose);
    std::erase_if(loose, [](const templates::Token& token) { return token.begin > 0; });

    tokens = written_tokens(text, std::move(loose), reader);
    std::erase_if(tokens, [&](const xml::Text& token) {
      return reader.loader().path_of(token.location).extension() != ".properties";
    });
  }

  for (const xml::Text& token : tokens) {
    ask_for(token, reader);
  }
  return !tokens.empty();
}

void check_tokens(const EvaluatedText& text, ApplicationReader& reader) {
  const DocumentLoader& loader = reader.loader();

  for (const xml::Text& token : written_tokens(text, usual_tokens(text.word()), reader)) {
    if (loader.caches.templates.lacks(loader.path_of(token.location), token.value)) {
      ask_for(token, reader);
      continue;
    }

    reader
        .report(diagnostics::rules::unfilled_placeholder, token.location,
                fmt::format("`{}` is not filled in, so it stays as text", token.value))
        .help("if a script fills it in, " + how_to_give(token.value))
        .setting(request_for(token.value));
  }
}

}  // namespace pwc::frontend::oozie
