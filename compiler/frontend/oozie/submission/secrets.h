// Passwords and keys stay out of a plan. In their place it names a variable of pwc-run's
// environment.

#pragma once

#include <string_view>

#include "compiler/frontend/oozie/submission/session.h"

namespace pwc::frontend::oozie {

// Whether a property or option of this name holds one: `db_password`, but not `password_file`.
bool is_secret_name(std::string_view name);

// A switch, or a reference to another property, gives nothing away.
bool is_spelt_out(std::string_view value);

// The name or option that a text ends with.
std::string_view last_name(std::string_view text);

// What stands for a secret that is written at `place`, with a note that says so.
ir::Text secret_in_place_of(std::string_view name, source::Span place, Session& session);

// The setting as it is, unless it spells out a secret: as its whole value, or after `password=`.
Setting without_secret(std::string_view name, Setting setting, Session& session);

bool holds_secret(const ir::Text& text);

}  // namespace pwc::frontend::oozie
