#include "compiler/frontend/pbc/builtins/files/reading.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/builtins/files/methods.h"
#include "compiler/frontend/pbc/builtins/files/ruby_files.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/ir/symbols.h"
#include "compiler/secrets/collector.h"
#include "compiler/secrets/files.h"
#include "runtime/support/text.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::files {
namespace {

void count_read(Machine& machine, const std::string& path, std::size_t size) {
  PathCache& cache = path_cache(machine);
  machine.spend(1 + static_cast<std::int64_t>(size) / Budget::copied_bytes_per_step);

  if (cache.files_read.insert(path).second) {
    cache.bytes_read += size;
  }
  if (cache.files_read.size() > most_files || cache.bytes_read > most_bytes_read) {
    machine.fail(diagnostics::rules::limit,
                 fmt::format("this file reads more than {} files or {} MiB", most_files,
                             most_bytes_read >> 20),
                 "read them in the jobs' commands");
  }
}

// Such a file has no names by which its secret could be told from the rest.
void point_out_keys(Machine& machine, const source::File& file) {
  secrets::Collector& collector = machine.session().context.secrets;
  const std::string_view line = file.line(1);

  if (secrets::format_of(collector.names, file.path, line) == secrets::Format::Keys) {
    collector.point_out({file.path.filename(), line},
                        {file.id, 0, static_cast<std::uint32_t>(line.size())});
  }
}

// The result is true if an encoding such as `BOM|UTF-8` or `UTF-8:UTF-8` asks for the bytes.
bool is_binary_encoding(Machine& machine, std::string_view names) {
  bool is_binary = false;

  for (const auto written : absl::StrSplit(std::string(names), ':', absl::SkipEmpty())) {
    const std::string name = absl::AsciiStrToUpper(written);
    if (name == "BINARY" || name == "ASCII-8BIT") {
      is_binary = true;
    } else if (name != "UTF-8" && name != "BOM|UTF-8" && name != "US-ASCII" && name != "-") {
      machine.refuse(fmt::format("pwc reads only UTF-8, and not `{}`", std::string(written)),
                     "save the file as UTF-8, and take the encoding out of this call");
    }
  }
  return is_binary;
}

bool is_binary_mode(Machine& machine, std::string_view mode) {
  const std::string_view access = support::take_until(mode, ":");

  if (access.find_first_of("wa+") != std::string_view::npos) {
    machine.refuse("this opens a file for writing", std::string(changes_nothing));
  }
  if (access != "r" && access != "rt" && access != "rb") {
    machine.raise("ArgumentError", fmt::format("invalid access mode {}", access));
  }
  return is_binary_encoding(machine, mode) || (access == "rb" && mode.empty());
}

}  // namespace

const source::File& load_target(Machine& machine, const Target& target) {
  const Context& context = machine.session().context;
  const source::File& file = context.files[context.files.load(target.path)];

  if (context.symbols != nullptr) {
    context.symbols->add_link(machine.place, target.path);
  }
  count_read(machine, target.path, file.text.size());
  return file;
}

String& read_text(Machine& machine, const Value& path) {
  const source::File& file = load_target(machine, expect_file(machine, path));
  {
    const CallerNote note(machine, reading_lead);
    expect_usable(machine, file.id);
  }
  point_out_keys(machine, file);

  const source::Location whole{file.id, 0, static_cast<std::uint32_t>(file.text.size())};
  auto& sources = machine.make<SourceMap>();
  sources.written.segments = {{0, whole}};
  sources.size = file.text.size();

  String& text = machine.string(file.text);
  text.origin = whole;
  text.sources = &sources;
  return text;
}

std::string read_bytes(Machine& machine, const Value& path) {
  const Target target = expect_file(machine, path);
  std::map<std::string, std::string>& saved = path_cache(machine).saved_bytes;

  if (!saved.contains(target.path)) {
    source::Contents contents =
        machine.session().context.file_system().read(target.path, source::max_file_size + 1);

    if (contents.error || contents.bytes.size() > source::max_file_size) {
      const CallerNote note(machine, reading_lead);
      expect_usable(machine, load_target(machine, target).id);
    }
    saved[target.path] = std::move(contents.bytes);
  }

  count_read(machine, target.path, saved[target.path].size());
  return saved[target.path];
}

String& read_in_mode(Machine& machine, const Value& path, const Value& mode,
                     const Value& encoding) {
  const auto pinned = [&](const Value& value) {
    return machine.witness().pin(to_text(machine, value));
  };

  if (path_string(machine, path).text.literal_before(0).starts_with('|')) {
    machine.refuse("this would run a program",
                   "compiling runs nothing: put it in a job's `commands`");
  }

  const bool has_binary_mode = !mode.is_nil() && is_binary_mode(machine, pinned(mode));
  const bool is_binary =
      encoding.is_nil() ? has_binary_mode : is_binary_encoding(machine, pinned(encoding));

  String& text = read_text(machine, path);
  if (!is_binary) {
    return text;
  }

  std::string bytes = read_bytes(machine, path);
  return text.text == bytes ? text : machine.string(std::move(bytes));
}

String& expect_readable(Machine& machine, const Value& value) {
  const bool is_stream = !value.is<String>() && machine.responds_to(value, "read");
  const Value text = is_stream ? machine.send(value, "read") : value;

  return text.is<String>() ? *text.as<String>() : machine.string(expect_text(machine, text));
}

}  // namespace pwc::frontend::pbc::files
