#include "compiler/secrets/findings.h"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <utility>

#include <absl/strings/str_replace.h>

#include "compiler/secrets/addresses.h"
#include "compiler/secrets/commands.h"
#include "compiler/secrets/files.h"
#include "runtime/support/utf8.h"

namespace pwc::secrets {
namespace {

using Parts = std::vector<std::string_view>;

constexpr const char* hidden_mark = "***";

// Each character gives way to one of as many bytes, so that all places and columns stay right.
void blank_out(std::string& text, std::size_t begin, std::size_t end) {
  constexpr auto marks = std::to_array<std::string_view>({"*", "·", "•", "𝄐"});

  while (begin < end) {
    std::size_t size = 1;
    while (size < marks.size() && support::continues_character(text[begin + size])) {
      ++size;
    }

    if (text[begin] != '\n') {
      text.replace(begin, size, marks[size - 1]);
    }
    begin += size;
  }
}

class FindingRedactor {
 public:
  FindingRedactor(const Names& names,
                  const std::set<std::pair<source::Location, std::string>>& known,
                  source::Files& files)
      : names_(names), known_(known), files_(files) {}

  void hide_in(diagnostics::Diagnostic& finding) {
    Replacements replacements;

    show_copy(finding.location, replacements);
    for (diagnostics::Note& note : finding.notes) {
      show_copy(note.location, replacements);
    }

    hide_in(finding.message, replacements);
    hide_in(finding.caret_label, replacements);
    for (diagnostics::Note& note : finding.notes) {
      hide_in(note.message, replacements);
    }

    std::erase_if(finding.fixes, [&](const diagnostics::Fix& fix) { return shows_secret(fix); });
  }

 private:
  using Replacements = std::vector<std::pair<std::string, std::string>>;

  struct Copy {
    source::FileId file;

    // The secrets are parts of the original's text, in order.
    Parts secrets;
  };

  // A fix with a secret blanked out would spoil the file, so such a fix is not offered.
  bool shows_secret(const diagnostics::Fix& fix) {
    Replacements touched;
    for (source::Edit edit : fix.edits) {
      show_copy(edit.location, touched);
    }

    std::string title = fix.title;
    hide_in(title, {});
    return !touched.empty() || title != fix.title;
  }

  // The place is moved to the copy of its file. A message may quote the secrets that it holds.
  void show_copy(source::Location& place, Replacements& replacements) {
    if (!place.has_place()) {
      return;
    }

    const Copy& copy = copy_of(place.file);
    const char* text = files_[place.file].text.data();
    auto secret = std::ranges::partition_point(copy.secrets, [&](std::string_view part) {
      return part.data() + part.size() <= text + place.begin;
    });

    for (; secret != copy.secrets.end() && secret->data() < text + place.end; ++secret) {
      replacements.emplace_back("`" + std::string(*secret) + "`", hidden_mark);
    }
    place.file = copy.file;
  }

  // A message quotes what it takes from the sources.
  void hide_in(std::string& message, const Replacements& replacements) const {
    absl::StrReplaceAll(replacements, &message);

    std::string shown;
    std::string_view rest = message;
    for (bool is_quoted = false; !rest.empty(); is_quoted = !is_quoted) {
      const std::string_view piece = rest.substr(0, rest.find('`'));
      const std::size_t size = std::min(piece.size() + 1, rest.size());
      const char* from = rest.data();

      for (const Found& found :
           is_quoted ? find_in_setting(names_, "", piece) : find_in_urls(names_, piece)) {
        shown.append(from, found.value.data()).append(hidden_mark);
        from = found.value.data() + found.value.size();
      }
      shown.append(from, rest.data() + size);
      rest.remove_prefix(size);
    }
    message = std::move(shown);
  }

  const Copy& copy_of(source::FileId id) {
    const auto [entry, is_new] = copies_.try_emplace(id, Copy{id});
    Copy& copy = entry->second;
    if (!is_new) {
      return copy;
    }

    const source::File& file = files_[id];
    copy.secrets = secrets_of(id);
    if (!copy.secrets.empty()) {
      std::string text = file.text;
      for (const std::string_view secret : copy.secrets) {
        const auto begin = static_cast<std::size_t>(secret.data() - file.text.data());
        blank_out(text, begin, begin + secret.size());
      }
      copy.file = files_.add(file.path, std::move(text));
    }
    return copy;
  }

  Parts secrets_of(source::FileId id) const {
    Parts secrets;
    for (const Found& found : find_in_source(names_, files_[id])) {
      secrets.push_back(found.value);
    }

    // A value that is written with escapes is not found as it is, so all of its place is hidden.
    for (auto entry = known_.lower_bound({{id, 0, 0}, ""});
         entry != known_.end() && entry->first.file == id; ++entry) {
      const std::string_view written = files_.text(entry->first);
      const std::size_t begin = written.rfind(entry->second);
      secrets.push_back(begin == written.npos ? written
                                              : written.substr(begin, entry->second.size()));
    }

    std::ranges::sort(secrets, {}, [](std::string_view part) { return part.data(); });
    return secrets;
  }

  const Names& names_;
  const std::set<std::pair<source::Location, std::string>>& known_;
  source::Files& files_;
  std::map<source::FileId, Copy> copies_;
};

}  // namespace

// PBC and TOML have their commands and URLs in strings.
Finds find_in_source(const Names& names, const source::File& file) {
  const Format format = format_of(names, file.path, file.text);
  if (format == Format::Xml || format == Format::Properties || format == Format::ShellScript) {
    return find_in_file(names, format, file.text);
  }

  Finds finds = find_in_file(names, Format::Settings, file.text);
  bool follows_webhook = false;

  for (std::string_view rest = file.text; !rest.empty();) {
    const std::string_view piece = rest.substr(0, rest.find_first_of("\"'\n"));
    append(finds, find_in_shell_script(names, piece));

    // Wrong settings are shown before the webhook of `[alerts]` has been searched.
    if (follows_webhook) {
      append(finds, find_in_webhook(names, piece));
    }
    follows_webhook = without_blanks(piece).ends_with('=') && piece.find("webhook") != piece.npos;

    rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
  }
  return finds;
}

void hide_in_findings(const Names& names,
                      const std::set<std::pair<source::Location, std::string>>& known,
                      source::Files& files, std::vector<diagnostics::Diagnostic>& findings) {
  FindingRedactor redactor(names, known, files);
  for (diagnostics::Diagnostic& finding : findings) {
    redactor.hide_in(finding);
  }
}

}  // namespace pwc::secrets
