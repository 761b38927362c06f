#include "compiler/frontend/oozie/submission/job_file.h"

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/xml/saved_form.h"

namespace pwc::frontend::oozie {
namespace {

std::optional<PropertiesFile> read_configuration(const std::filesystem::path& path,
                                                 DocumentLoader& loader) {
  const xml::Element* root = loader.document(path);
  if (root == nullptr) {
    return std::nullopt;
  }

  PropertiesFile file;
  for (const xml::Element* property : loader.properties_in(*root)) {
    const xml::Text& name = (*property)["name"].text;
    const xml::Text& value = (*property)["value"].text;

    if (!name.value.empty()) {
      file.lines.push_back({name.value, value.value, name.location,
                            value.location.has_place() ? value.location : name.location});
    }
  }
  return file;
}

std::optional<PropertiesFile> read_properties(const std::filesystem::path& path,
                                              DocumentLoader& loader) {
  const Context& context = loader.context;
  diagnostics::Diagnostics& out = context.diagnostics;
  const source::File& saved = context.files[context.files.load(path)];
  if (!saved.is_readable()) {
    diagnostics::check_usable(context.files, saved.id, out);
    return std::nullopt;
  }

  templates::FilledText text(saved.text, saved.id);
  loader.caches.templates.fill(text, path, templates::Role::Properties);
  loader.budget.spend(cost::of_bytes(text.text().size()));

  PropertiesFile file = parse_properties(text.text(), saved.id);
  if (file.first_excess) {
    out.report(diagnostics::rules::limit, text.locate(*file.first_excess),
               fmt::format("this file has more than {} properties", max_properties));
    return std::nullopt;
  }
  if (file.bad_escape) {
    out.report(diagnostics::rules::syntax, text.locate(*file.bad_escape),
               "`\\u` needs four hexadecimal digits")
        .help("a backslash is written `\\\\`");
  }

  // Before a comment, the mark only makes a property that nothing reads.
  if (saved.had_byte_order_mark && !file.lines.empty() &&
      saved.position(text.locate(file.lines.front().key_location).begin).line == 1) {
    xml::report_byte_order_mark(
        saved.id,
        fmt::format("Oozie takes it for a part of the first key, so `{}` is not set there",
                    file.lines.front().key),
        out);
  }

  for (PropertyLine& line : file.lines) {
    line.key_location = text.locate(line.key_location);
    line.value_location = text.locate(line.value_location);
    if (!saved.replaced.empty()) {
      xml::check_replaced_bytes(xml::Text{line.value, line.value_location}, saved, out);
    }
  }
  return file;
}

}  // namespace

std::optional<PropertiesFile> read_job_file(const std::filesystem::path& path,
                                            DocumentLoader& loader) {
  return path.extension() == ".xml" ? read_configuration(path, loader)
                                    : read_properties(path, loader);
}

}  // namespace pwc::frontend::oozie
