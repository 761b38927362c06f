// These searches find secrets in the addresses of servers.

#pragma once

#include <string_view>

#include "compiler/secrets/found.h"
#include "compiler/secrets/names.h"

namespace pwc::secrets {

// The URLs anywhere in the text, JDBC's among them, are searched in their user parts and
// parameters.
Finds find_in_urls(const Names& names, std::string_view text);

// Most services tell a webhook's sender by a token in the URL. So here every part of the path or
// the query that looks random is one too.
Finds find_in_webhook(const Names& names, std::string_view url);

// The word need not be a whole URL, and may be like `${url};password=x`.
Finds find_in_address(const Names& names, std::string_view word);

// The whole text must be a list such as `Server=db;User=etl;Password=x` or `host=db password=x`.
Finds find_in_connection_string(const Names& names, std::string_view text);

// Oracle writes a login as `scott/tiger@db`.
Finds find_in_oracle_login(std::string_view login);

}  // namespace pwc::secrets
