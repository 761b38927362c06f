// Which names of properties, options and variables say that their value is a secret.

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

  // The same for a parameter of a URL or a connection string, where `PWD` can mean nothing else.
  bool is_secret_parameter(std::string_view name, std::string_view value) const;

  // Whether the project has said that it is none.
  bool is_excluded(std::string_view name) const;

  // Whether all jobs take it from one variable.
  bool is_shared(std::string_view name) const;

 private:
  const project::SecretSettings& settings_;
};

// In lower case: `dbPwd2` has `db`, `pwd` and `2`.
std::vector<std::string> words_of(std::string_view name);

// Such as `string` and `varchar(64)`, which a schema has under the name of a column.
bool is_type_name(std::string_view value);

// Whether a value is there in full, and does not only say where to get it, as `${password}` does.
bool is_spelt_out(std::string_view value);

}  // namespace pwc::secrets
