#pragma once

#include <exception>
#include <string>
#include <vector>

namespace pwc::run_cli {

// This gives the error's message, with the option at fault or with help where the command line has
// any to offer.
std::string describe_error(const std::exception& error);

std::string did_you_mean(const std::vector<std::string>& names);

}  // namespace pwc::run_cli
