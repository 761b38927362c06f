// Secrets in the addresses of servers.

#pragma once

#include <string_view>

#include "compiler/secrets/found.h"
#include "compiler/secrets/names.h"

namespace pwc::secrets {

// In the user parts and parameters of the URLs anywhere in a text, JDBC's among them.
Finds find_in_urls(const Names& names, std::string_view text);

// In a word that need not be a whole URL, such as `${url};password=x`.
Finds find_in_address(const Names& names, std::string_view word);

// In `Server=db;User=etl;Password=x` or `host=db password=x`, if the whole text is such a list.
Finds find_in_connection_string(const Names& names, std::string_view text);

// In Oracle's `scott/tiger@db`.
Finds find_in_oracle_login(std::string_view login);

}  // namespace pwc::secrets
