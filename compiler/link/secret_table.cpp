#include "compiler/link/secret_table.h"

#include <fmt/core.h>

#include "compiler/secrets/rules.h"

namespace pwc::link {
namespace {

diagnostics::Diagnostic clash_of(const ir::SecretVariable& owner, const ir::SecretVariable& other) {
  const bool are_equal = owner.value == other.value;

  diagnostics::Diagnostic clash =
      diagnostics::Diagnostics()
          .report(diagnostics::rules::secret_clash, other.place,
                  fmt::format("two {}secrets would both come from `{}`",
                              are_equal ? "" : "different ", other.variable))
          .note(owner.place, fmt::format("the other is `{}`", owner.name));

  if (are_equal) {
    clash.note("their values are equal, but may be dummies, so no plan can be built")
        .setting({"secrets", "shared", std::vector{other.name}});
  }
  return clash
      .help("rename one of the jobs, workflows or properties that the variable is named after")
      .help("if both are one secret, list its name under `shared` in `[secrets]`");
}

}  // namespace

void SecretTable::add(const ir::Secrets& secrets, std::deque<diagnostics::Diagnostic>& findings) {
  for (const ir::SecretVariable& secret : secrets.variables) {
    const ir::SecretVariable& owner = owners_.try_emplace(secret.variable, secret).first->second;
    learnt_.left_out[secret.place].insert(secret.value);

    // Sources often hold the same dummy for two passwords, so equal values prove nothing.
    if (owner.value != secret.value ||
        (!secret.is_shared && !secrets::is_same_place(owner.place, secret.place))) {
      findings[secret.note] = clash_of(owner, secret);
    }
  }

  values_.insert(secrets.values.begin(), secrets.values.end());
  learnt_.properties.places.insert(secrets.learnt.places.begin(), secrets.learnt.places.end());
  learnt_.properties.names.insert(secrets.learnt.names.begin(), secrets.learnt.names.end());
}

std::map<std::string, std::string> SecretTable::variables() const {
  std::map<std::string, std::string> values;
  for (const auto& [variable, secret] : owners_) {
    values.emplace(variable, secret.value);
  }
  return values;
}

}  // namespace pwc::link
