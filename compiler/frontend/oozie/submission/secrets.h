// Passwords and keys are taken out of an Oozie job's texts. In the place of each stands a call for
// a variable, which is named after the job and the place in it.

#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "compiler/frontend/oozie/submission/submission.h"
#include "compiler/secrets/found.h"

namespace pwc::frontend::oozie {

// The name is that of the application that a job starts, with that of its properties file if that
// is no usual one. No other job and no folder has a part in it.
std::string name_for_secrets(const xml::Element& application, const Submission& submission);

// A file goes by its path from the folder of the application that the job starts.
std::string file_name_for_secrets(const std::filesystem::path& file, const Submission& submission);

// If the job's configuration spells out a secret, it is made again from its unresolved properties.
void leave_out_secret_properties(Configuration unresolved, Submission& submission);

// A property or an element may lose all of its value, or the password of a URL or an option in it.
Setting without_secret(std::string_view name, const EvaluatedText& evaluated,
                       Submission& submission);
Setting without_secret(std::string_view name, const Setting& setting, Submission& submission);

// A search finds the secrets in texts that belong together, as the words of a command do.
using SecretSearch = std::function<secrets::Finds(std::span<const std::string_view>)>;

void leave_out_secrets(std::span<EvaluatedText* const> texts, const SecretSearch& search,
                       Submission& submission);

// Some secrets show only after `Configuration::resolve`, so this resolves and then leaves them out.
void resolve_without_secrets(Configuration& configuration, Submission& submission);

// A setting spells out a secret if `without_secret` would change it.
bool spells_out_secret(const std::string& name, const Setting& setting,
                       const DocumentLoader& loader);

bool holds_secret(const ir::Text& text);

}  // namespace pwc::frontend::oozie
