#include "compiler/diagnostics/diagnostics.h"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/source/files.h"
#include "runtime/support/text.h"

namespace pwc::diagnostics {
namespace {

std::string title_of(const source::Edit& edit) {
  if (edit.original.empty()) {
    return fmt::format("insert `{}`", support::trimmed(edit.replacement));
  }
  if (edit.replacement.empty()) {
    return fmt::format("remove `{}`", support::trimmed(edit.original));
  }
  return fmt::format("replace `{}` with `{}`", edit.original, edit.replacement);
}

}  // namespace

Diagnostic& Diagnostic::label(std::string text) {
  caret_label = std::move(text);
  return *this;
}

Diagnostic& Diagnostic::note(source::Location place, std::string text) {
  notes.push_back({std::move(text), place});
  return *this;
}

Diagnostic& Diagnostic::note(std::string text) {
  return note({}, std::move(text));
}

Diagnostic& Diagnostic::help(std::string text) {
  notes.push_back({.message = std::move(text), .is_help = true});
  return *this;
}

Diagnostic& Diagnostic::fix(std::string original, std::string replacement, Safety safety) {
  return fix({location, std::move(original), std::move(replacement)}, safety);
}

Diagnostic& Diagnostic::fix(source::Edit edit, Safety safety) {
  std::string title = title_of(edit);
  fixes.push_back({std::move(title), {std::move(edit)}, safety});
  return *this;
}

Diagnostic& Diagnostic::suggest(std::string written, std::string meant, Safety safety) {
  help(fmt::format("did you mean `{}`?", meant));
  return needs_no_escapes(meant) ? fix(std::move(written), std::move(meant), safety) : *this;
}

Diagnostic& Diagnostic::setting(SettingFix line) {
  settings.push_back(std::move(line));
  return *this;
}

Diagnostic& Diagnostics::report(const Rule& rule, source::Location location, std::string message) {
  return found_.emplace_back(Diagnostic{&rule, rule.severity, std::move(message), location});
}

bool Diagnostics::has_errors() const {
  return std::ranges::any_of(
      found_, [](const Diagnostic& found) { return found.severity == Severity::Error; });
}

std::vector<Diagnostic> Diagnostics::sorted(const source::Files& files) const {
  std::set<std::tuple<const Rule*, source::Location, std::string_view>> seen;
  std::vector<Diagnostic> distinct;
  for (const Diagnostic& found : found_) {
    if (seen.emplace(found.rule, found.location, found.message).second) {
      distinct.push_back(found);
      narrow_fixes(distinct.back().fixes, files);
    }
  }

  const auto place = [&](const Diagnostic& found) {
    const std::string_view path =
        found.location.has_place() ? files[found.location.file].path.native() : std::string_view();
    return std::pair(path, found.location.begin);
  };
  std::ranges::stable_sort(distinct, {}, place);
  return distinct;
}

bool needs_no_escapes(std::string_view name) {
  return std::ranges::none_of(name, [](char byte) {
    return static_cast<unsigned char>(byte) <= ' ' ||
           std::string_view(R"("'\&<>#${})").find(byte) != std::string_view::npos;
  });
}

bool check_usable(const source::Files& files, source::FileId file, Diagnostics& out) {
  const std::optional<source::Fault>& fault = files[file].fault;
  if (!fault) {
    return true;
  }

  const source::Location place{file, fault->offset, fault->offset};
  switch (fault->kind) {
    case source::Fault::Kind::Unreadable:
      out.report(rules::unreadable_file, place, fault->message)
          .help("make it readable, or remove it");
      break;
    case source::Fault::Kind::Outside:
      out.report(rules::outside_project, place, fault->message)
          .help("put the file itself there, name its folder as a PATH too, or `exclude` the link");
      break;
    case source::Fault::Kind::TooLarge:
      out.report(rules::limit, place, fault->message);
      break;
    case source::Fault::Kind::NotUtf8:
      out.report(rules::encoding, place, fault->message)
          .help("save the file as UTF-8, or convert it with `iconv -f ENCODING -t UTF-8`");
      break;
  }
  return false;
}

}  // namespace pwc::diagnostics
