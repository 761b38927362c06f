// The name of a property, an option or a variable may say that its value is a secret.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/project/settings.h"

namespace pwc::secrets {

class Names {
 public:
  explicit Names(const project::SecretSettings& settings) : settings_(settings) {}

  // The value counts too: `db_pass=hunter2` is one, and `db_pass=2` and `is_secret=1` are not.
  bool is_secret(std::string_view name, std::string_view value) const;

  // In a parameter of a URL or a connection string, `PWD` can mean nothing but a password.
  bool is_secret_parameter(std::string_view name, std::string_view value) const;

  // A name is excluded if the project has said that it is no secret.
  bool is_excluded(std::string_view name) const;

  // A secret is shared if all jobs take it from one variable.
  bool is_shared(std::string_view name) const;

 private:
  const project::SecretSettings& settings_;
};

// The words are in lower case: `dbPwd2` has `db`, `pwd` and `2`.
std::vector<std::string> words_of(std::string_view name);

// A schema has a type, such as `string` or `varchar(64)`, under the name of a column.
bool is_type_name(std::string_view value);

// A value is spelt out if it is there in full, and does not only say where to get it, as
// `${password}` does.
bool is_spelt_out(std::string_view value);

}  // namespace pwc::secrets
