#include "compiler/frontend/pbc/builtins/formats/data_secrets.h"

#include <algorithm>
#include <array>

#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/secrets/collector.h"
#include "compiler/secrets/commands.h"
#include "runtime/el/java_regex.h"

namespace pwc::frontend::pbc::formats {
namespace {

// Such a value is a flag, a variable of the job's shell, or the name of a file with the secret.
bool only_refers(std::string_view value) {
  constexpr std::size_t longest_reference = 255;
  static const el::JavaRegex reference(R"(\A(?:[YNynTFtf-])"
                                       R"(|\$[A-Z0-9_]*(?:PASS|PW|KEY|TOKEN|SECRET)[A-Z0-9_]*)"
                                       R"(|[\w./-]+\.(?:pem|p8|p12|pfx|jks|keytab|json|txt))\z)",
                                       el::JavaRegex::Syntax::Pcre);

  return value.size() <= longest_reference && reference.is_found_in(std::string(value));
}

}  // namespace

bool describes_column(std::string_view mapping, std::string_view value) {
  constexpr auto words = std::to_array<std::string_view>(
      {"anonymize", "casts", "cols", "column", "columns", "mask", "masked", "masking", "masks",
       "redact", "rename", "renames", "transformations", "transforms"});
  const auto is_of_columns = [&](const std::string& word) {
    return secrets::is_among(word, words);
  };

  // Such a mapping may also have a salt, which looks unlike a name or an expression.
  constexpr std::size_t longest_description = 255;
  static const el::JavaRegex description(
      R"(\A(?:(?i:md5|sha256|sha512|sha1|sha2)|[a-z_ .,'*()]|[A-Z_]{2,}+|(?<=[(, ])\d++)++\z)",
      el::JavaRegex::Syntax::Pcre);

  return std::ranges::any_of(secrets::words_of(mapping), is_of_columns) &&
         value.size() <= longest_description && description.is_found_in(std::string(value));
}

secrets::Finds secrets_in(const secrets::Names& names, std::string_view name,
                          std::string_view value) {
  secrets::Finds finds = secrets::find_in_setting(names, name, value);

  std::erase_if(finds, [](const secrets::Found& found) {
    return found.is_in_script || secrets::is_type_name(found.value) || only_refers(found.value);
  });
  secrets::number_namesakes(finds);
  return finds;
}

ir::Text without_secrets(Machine& machine, const DataText& text, Extent extent,
                         const Setting& setting, std::string_view value) {
  constexpr std::int64_t steps_to_search = 50;
  machine.spend(steps_to_search + std::ssize(value));

  const Context& context = machine.session().context;
  const source::Location place = text.place_of(extent);
  const std::string_view written = context.files.text(place);

  std::vector<std::string> scope = setting.path;
  scope.insert(scope.begin(),
               context.files[place.file].path.lexically_relative(context.settings.root));

  ir::Text result;
  const char* done = value.data();
  for (const secrets::Found& found : secrets_in(context.secrets.names, setting.name, value)) {
    const bool is_written =
        written == extent.of(text.bytes()) || written.find(found.value) != std::string_view::npos;

    if (is_written && !text.has_mark(found.value)) {
      result.append(text.restored({done, found.value.data()}));
      result.append(
          context.secrets.leave_out({scope, found.name, std::string(found.value), place}));
      done = found.value.data() + found.value.size();
    }
  }
  return result + text.restored({done, value.data() + value.size()});
}

}  // namespace pwc::frontend::pbc::formats
