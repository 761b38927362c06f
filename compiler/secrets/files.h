// Secrets in files of settings. The searches go by a file's bytes, so that all the rest of it can
// stay exactly as it is, and so that they work on a file that does not parse.

#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "compiler/secrets/found.h"
#include "compiler/secrets/names.h"

namespace pwc::secrets {

enum class Format : std::uint8_t {
  // A key store, a private key, or a file that is named for a password: all of it is secret.
  Keys,

  Properties,
  Xml,
  Json,

  // Lines of `name = value` or `name: value`, as in INI.
  Settings,

  // The same with rules for quotes. HOCON, JAAS and MySQL have those of TOML, and `.env` a shell's.
  Yaml,
  Toml,
  Env,

  // Such lines in a file whose name does not tell its rules.
  UnknownSettings,

  // A word a line, as in Sqoop's options files.
  Options,

  ShellScript,
  OtherText,
  Binary
};

Format format_of(const Names& names, const std::filesystem::path& file, std::string_view bytes);

// A value is as the file spells it, escapes and all. Gives nothing for keys or a binary file.
Finds find_in_file(const Names& names, Format format, std::string_view bytes);

Finds find_in_json(const Names& names, std::string_view text);

}  // namespace pwc::secrets
