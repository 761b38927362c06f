#include "compiler/frontend/oozie/workflow/project_files.h"

#include <algorithm>
#include <string_view>

#include <absl/strings/str_replace.h>

#include "compiler/frontend/oozie/submission/secrets.h"
#include "compiler/frontend/oozie/submission/unfilled.h"
#include "compiler/secrets/collector.h"
#include "compiler/secrets/files.h"
#include "compiler/source/decoding.h"
#include "runtime/el/calls.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// A location counts in the text as it is loaded: without a byte-order mark, with LF for CRLF, and
// with U+FFFD for bad bytes.
class SavedOffsets {
 public:
  SavedOffsets(const source::File& file, std::string_view saved) : file_(file), saved_(saved) {}

  // The parts are best asked for in order.
  source::Location locate(source::Location part) {
    const std::uint32_t begin = offset_of(part.begin);
    return {file_.id, begin, offset_of(part.end)};
  }

 private:
  std::uint32_t offset_of(std::size_t position) {
    if (position < done_) {
      done_ = offset_ = 0;
    }

    const std::string_view piece = saved_.substr(done_, position - done_);
    offset_ += support::with_plain_line_ends(
                   source::with_bad_bytes_replaced(
                       done_ == 0 ? support::without_byte_order_mark(piece) : piece))
                   .size();
    done_ = position;
    return static_cast<std::uint32_t>(std::min(offset_, file_.text.size()));
  }

  const source::File& file_;
  std::string_view saved_;
  std::size_t done_ = 0;
  std::size_t offset_ = 0;
};

using Escapes = std::vector<std::pair<std::string, std::string>>;

// Each byte is paired with its spelling, in the order in which they are replaced.
Escapes escapes_of(secrets::Escaping escaping) {
  using enum secrets::Escaping;

  switch (escaping) {
    case Xml:
      return {{"&", "&amp;"},   {"<", "&lt;"},   {">", "&gt;"},
              {"\"", "&quot;"}, {"'", "&apos;"}, {"\r", "&#13;"}};
    case Backslashes:
    case NewQuotes:
      return {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\t", "\\t"}};
    case DoubledApostrophes:
      return {{"'", "''"}};
    case ShellQuotes:
      return {{"\\", "\\\\"}, {"\"", "\\\""}, {"$", "\\$"}, {"`", "\\`"}};
    case ShellApostrophes:
      return {{"'", "'\\''"}};
    default:
      return {};
  }
}

// The value is what a program reads where the file has the secret.
std::string value_of(const secrets::Found& found) {
  std::string written(found.value);
  if (found.escaping == secrets::Escaping::NewQuotes) {
    return written;
  }
  if (found.escaping == secrets::Escaping::Properties) {
    return parse_properties("key=" + written, source::FileId::None).lines.front().value;
  }

  Escapes reversed;
  for (const auto& [byte, spelling] : escapes_of(found.escaping)) {
    reversed.emplace_back(spelling, byte);
  }
  if (found.escaping == secrets::Escaping::Backslashes) {
    reversed.emplace_back("\\/", "/");
  }
  return absl::StrReplaceAll(written, reversed);
}

// The variable holds the secret itself, and the file has it as its format spells it.
ir::Text escaped_for(secrets::Escaping escaping, ir::Text secret, ir::Texts& texts) {
  if (escaping == secrets::Escaping::Properties) {
    return texts.call(pwc::el::Function::PropertiesValue, {secret});
  }
  if (escaping == secrets::Escaping::ShellWord) {
    return texts.call(pwc::el::Function::ShellWord, {secret});
  }

  for (const auto& [byte, spelling] : escapes_of(escaping)) {
    secret = texts.call(pwc::el::Function::Replace, {secret, byte, spelling});
  }
  return escaping == secrets::Escaping::NewQuotes ? "\"" + secret + "\"" : secret;
}

std::vector<xml::Text> unfilled_in(const source::File& file,
                                   const templates::Templates& templates) {
  std::vector<xml::Text> unfilled;

  for (Placeholder next = find_placeholder(file.text); next.is_found();
       next = find_placeholder(file.text, next.end)) {
    if (templates.lacks(file.path, next.name)) {
      unfilled.push_back({std::string(next.name),
                          {file.id, static_cast<std::uint32_t>(next.begin),
                           static_cast<std::uint32_t>(next.end)}});
    }
  }
  return unfilled;
}

ScannedFile scan(const std::filesystem::path& file, const DocumentLoader& loader) {
  const secrets::Names& names = loader.context.secrets.names;
  const templates::Templates& templates = loader.caches.templates;

  source::Files reader = loader.context.files.branch();
  const std::optional<std::string> saved = reader.read_bytes(file, source::max_file_size + 1);

  ScannedFile scanned{.reads = reader.reads()};
  if (!saved || saved->size() > source::max_file_size) {
    return scanned;
  }

  templates::FilledText deployed(*saved, source::FileId::None);
  templates.fill(deployed, file, templates::Role::Script);
  if (templates.is_filtered(file)) {
    scanned.unfilled = unfilled_in(reader[reader.load(file)], templates);
  }

  const secrets::Format format = secrets::format_of(names, file, deployed.text());
  if (format != secrets::Format::Keys) {
    scanned.bytes = std::make_shared<const std::string>(deployed.text());
    scanned.finds = secrets::find_in_file(names, format, *scanned.bytes);
    secrets::number_namesakes(scanned.finds);

    // A secret that a build has put in may stand anywhere, so the file cannot be rewritten.
    if (const secrets::Finds filled = templates.secrets_in(*scanned.bytes, *saved);
        !filled.empty()) {
      scanned.finds = {filled.front()};
      scanned.finds.front().is_unsure = true;
    }
  }
  if (scanned.finds.empty()) {
    return scanned;
  }

  SavedOffsets offsets(reader[reader.load(file)], *saved);
  for (const secrets::Found& found : scanned.finds) {
    const auto begin = static_cast<std::size_t>(found.value.data() - scanned.bytes->data());
    scanned.locations[found.value.data()] =
        offsets.locate(deployed.locate(begin, begin + found.value.size()));
  }
  return scanned;
}

}  // namespace

std::optional<std::filesystem::path> ProjectFiles::find(const ir::Text& path,
                                                        const std::filesystem::path& folder,
                                                        const Configuration& configuration) {
  const std::optional<std::string> spelt = path_for_search(path);
  if (!spelt) {
    return std::nullopt;
  }

  const Resolution resolution = loader_.locate(reference_to(*spelt, "", folder, configuration));
  return resolution.kind == Resolution::Kind::Found ? std::optional(resolution.file) : std::nullopt;
}

std::optional<plan::TextId> ProjectFiles::content_of(const std::filesystem::path& file,
                                                     Submission& submission) {
  if (const auto known = contents_.find(file); known != contents_.end()) {
    return known->second;
  }

  const std::shared_ptr<const ScannedFile> scanned = scanned_file(file);
  for (const xml::Text& name : scanned->unfilled) {
    loader_.context.files.load(file);
    submission.missing.push_back(unfilled_variable(name));
  }
  return contents_[file] = scanned->bytes ? store(file, *scanned, submission) : std::nullopt;
}

std::shared_ptr<const std::string> ProjectFiles::bytes_of(const std::filesystem::path& file) {
  return scanned_file(file)->bytes;
}

std::shared_ptr<const ScannedFile> ProjectFiles::scanned_file(const std::filesystem::path& file) {
  std::shared_ptr<const ScannedFile> scanned =
      scanned_.get(file.native(), [&] { return scan(file, loader_); });
  loader_.context.files.note(scanned->reads);
  return scanned;
}

std::optional<plan::TextId> ProjectFiles::store(const std::filesystem::path& file,
                                                const ScannedFile& scanned,
                                                Submission& submission) {
  const Context& context = loader_.context;
  const std::string& bytes = *scanned.bytes;
  secrets::Finds finds = scanned.finds;

  if (!finds.empty()) {
    loader_.budget.spend_once("secrets in " + file.native(), cost::of_bytes(bytes.size()));
  }

  const auto place_of = [&](const secrets::Found& found) {
    loader_.budget.spend(cost::record);
    context.files.load(file);
    return scanned.locations.at(found.value.data());
  };

  if (const auto unsure = std::ranges::find_if(finds, &secrets::Found::is_unsure);
      unsure != finds.end()) {
    context.secrets.keep_file_out(*unsure, place_of(*unsure));
    return std::nullopt;
  }

  for (const secrets::Found& found : finds) {
    if (found.is_in_script && !found.is_in_comment) {
      context.secrets.point_out(found, place_of(found));
    }
  }
  std::erase_if(finds, [](const secrets::Found& found) {
    return found.is_in_script && !found.is_in_comment;
  });

  if (finds.empty() && !bytes.empty()) {
    return context.program.attach(scanned.bytes);
  }

  const auto stand_in = [&](const secrets::Found& found) {
    if (found.is_in_comment) {
      return ir::Text();
    }

    const ir::Text secret =
        context.secrets.leave_out({{submission.name, file_name_for_secrets(file, submission)},
                                   found.name,
                                   value_of(found),
                                   place_of(found)});
    return escaped_for(found.escaping, secret, context.program.texts());
  };
  const ir::Text text = secrets::replace_finds(bytes, bytes, finds, stand_in);

  // The variables are each job's own, so the plan has a copy of such a file for each.
  if (!text.is_constant()) {
    loader_.budget.spend(cost::of_text(text));
  }
  return context.program.texts().store(text);
}

std::vector<std::filesystem::path> ProjectFiles::files_in(
    const std::filesystem::path& folder) const {
  const source::FileSystem& file_system = loader_.context.file_system();
  std::vector<std::filesystem::path> files;

  for (const source::FolderEntry& entry : file_system.list(folder).entries) {
    const bool is_hidden = entry.path.filename().native().starts_with('.');
    if (!is_hidden && file_system.is_file(entry.path) &&
        file_system.is_within_boundary(entry.path)) {
      files.push_back(entry.path);
    }
  }
  return files;
}

}  // namespace pwc::frontend::oozie::workflow
